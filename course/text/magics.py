"""Translates IPython's own syntax, such as `%time` and `!ls`, into plain Python.

IPython is slow to import, so `syntax.py` imports this file only for a cell that needs it.
"""

from tokenize import TokenInfo
from typing import Any

from IPython.core.inputtransformer2 import HelpEnd, TransformerManager

# These cell magics run the rest of their cell as Python, in the notebook's namespace.
MAGICS_THAT_RUN_THEIR_BODY = ("%%time", "%%capture", "%%prun")


class HelpOnItsOwnLine(HelpEnd):
    """Translates a request for help, such as `np.mean?`, only if it is a line to itself.

    IPython's own rule would also take a sentence that ends in a question mark for code.
    """

    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> Any:
        """Returns the first such request for help, or None."""
        single_word_lines = []
        for tokens in tokens_by_line:
            # A request has at least a name, a question mark and the end of the line.
            if len(tokens) < 3:
                continue
            last_visible_token = tokens[-2]
            if " " not in last_visible_token.line.strip():
                single_word_lines.append(tokens)
        return super().find(single_word_lines)


def _make_transformer() -> Any:
    """Returns IPython's translator, set up to keep each line at its number."""
    transformer: Any = TransformerManager()
    # These would move lines, and take a fragment for a whole cell.
    transformer.cleanup_transforms = []
    steps = transformer.token_transformers
    steps[steps.index(HelpEnd)] = HelpOnItsOwnLine
    return transformer


TRANSFORMER = _make_transformer()


def without_magics(source: str) -> str:
    """Returns the Python that IPython would run for a cell.

    IPython would turn the body of a `%%time` cell into a string. Here it stays code, and the
    magic's line becomes an empty one.
    """
    lines = source.split("\n")
    body_start = 0
    for line in lines:
        words = line.split()
        if words and words[0] not in MAGICS_THAT_RUN_THEIR_BODY:
            break
        body_start += 1
    body = "\n".join(lines[body_start:])
    python = TRANSFORMER.transform_cell(body).removesuffix("\n")
    return "\n" * body_start + python
