"""The lesson's pictures, a module a topic: `draw_*` makes a picture, `explore_*` adds sliders."""
