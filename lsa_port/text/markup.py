"""Takes XML and HTML out of a text.

`remove_markup` is for R's ``removeXML``, where the user has said that the texts are markup.
`remove_tags` is for a study, where "<" and ">" may also mean other things.
"""

import html
import re
from functools import partial
from html.entities import html5

_TAG = re.compile(r"<[A-Za-z/!?_][^>]*>")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")

# The elements of HTML. The first kind can stand inside a word, as around a large first letter.
_INSIDE_WORDS = re.compile("b|big|em|font|i|small|strong|tt|u")
_INSIDE_LINES = re.compile("a|abbr|br|cite|code|img|kbd|mark|nobr|s|span|strike|sub|sup|wbr")
_BLOCKS = re.compile(
    "address|article|aside|blink|blockquote|body|caption|center|dd|dir|div|dl|dt|figure|footer|"
    "form|h[1-6]|head|header|hr|html|li|main|menu|nav|ol|option|p|pre|section|select|table|tbody|"
    "td|tfoot|th|thead|title|tr|ul"
)
_ELEMENTS = re.compile("|".join(each.pattern for each in (_INSIDE_WORDS, _INSIDE_LINES, _BLOCKS)))

# Each of these stops at the next of its kind, so many unclosed ones do not take quadratic time.
_HIDDEN = re.compile(
    r"<!--(?:[^<-]++|(?!<!--|-->).)*+-->"
    r"|<(script|style)\b(?:[^<]++|<(?!/?(?:script|style)\b))*+</\1\s*+>",
    re.DOTALL | re.IGNORECASE,
)
_POSSIBLE_TAG = re.compile(
    r"<(?:[!?](?=[-\[ A-Za-z])[^<>]*+|(/?)([A-Za-z][\w:-]*+)((?:[\s/][^<>]*+)?))>"
)
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*+)\s*+>")
_ATTRIBUTES = re.compile(
    r"\s*+/$|(?:\s++(?:border|center|checked|compact|controls|disabled|hidden|ismap|left|noshade"
    r"|nowrap|right|selected)\b)++\s*+(?:/?$|[\w:-]++\s*+=)|\s++[\w:-]{2,}+\s*+=",
    re.IGNORECASE,
)
_UNENDED_ENTITY = re.compile(r"&(?:amp|nbsp|quot|lt|gt)(?![;A-Za-z0-9=])")
_QUOTED_VALUE = re.compile(r"""=\s?["']""")


def remove_markup(text: str) -> str:
    """``text`` with each tag turned into a space and each entity into its character."""
    # No tag ends after the last ">", and searching there takes quadratic time.
    end = text.rfind(">") + 1
    return _decode_entities(_TAG.sub(" ", text[:end]) + text[end:])


def remove_tags(text: str) -> str:
    """``text`` without tags, comments, scripts and styles, and with its entities decoded.

    "a<b and c>d", "<grin>" and "<ann@example.org>" stay: a tag has attributes, or the name of a
    common element of HTML, or an end tag.
    """
    plain = _remove_one_layer(text)
    # Text that was taken from a web page has often been escaped once more.
    return _remove_one_layer(plain) if "&" in text and plain != text else plain


def blank_tags(text: str) -> str:
    """``text`` with white space in place of what `remove_tags` takes out, so that nothing moves."""
    if not _POSSIBLE_TAG.search(text):
        return text
    closed = {name.lower() for name in _END_TAG.findall(text)}

    def blank(tag: re.Match[str]) -> str:
        replacement = _replace_tag(closed, tag)
        if not replacement:
            # It may stand inside a word, where a space would let a passage end.
            before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 1]
            is_inside = after.isalnum() and before.strip() not in ("", ">")
            return tag[0] if is_inside else " " * len(tag[0])
        return ("\n" if (tag[2] or "").lower() == "br" else replacement).ljust(len(tag[0]))

    text = _HIDDEN.sub(lambda hidden: " " * len(hidden[0]), text)
    return _POSSIBLE_TAG.sub(blank, text)


def _remove_one_layer(text: str) -> str:
    # Looking for one character is many times as fast as for a pattern.
    if "<" in text:
        if _POSSIBLE_TAG.search(text):
            closed = {name.lower() for name in _END_TAG.findall(text)}
            text = _POSSIBLE_TAG.sub(partial(_replace_tag, closed), _HIDDEN.sub(" ", text))
        elif "<!--" in text:
            text = _HIDDEN.sub(" ", text)
    if "&" in text:
        text = _decode_entities(_UNENDED_ENTITY.sub(r"\g<0>;", text))
    return text


def _replace_tag(closed: set[str], tag: re.Match[str]) -> str:
    """What takes the place of a possible tag. ``closed`` are the names that have an end tag."""
    if tag[2] is None:
        # It is a declaration, such as <!DOCTYPE html>.
        return " "
    name, rest = tag[2].lower(), tag[3].rstrip()
    looks_like_one = _ATTRIBUTES.match(rest) if rest else _ELEMENTS.fullmatch(name)
    if not (looks_like_one or name in closed or _QUOTED_VALUE.search(rest)):
        return tag[0]
    if name in closed and _INSIDE_WORDS.fullmatch(name):
        return ""
    return "\n\n" if _BLOCKS.fullmatch(name) else " "


def _decode_entities(text: str) -> str:
    return _ENTITY.sub(_decode_entity, text)


def _decode_entity(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(entity[0])
    return html5.get(name) or html5.get(name.lower(), entity[0])
