"""The pictures of "Towards networks". Students get these modules, so they hold no answer."""
