"""The little of gettext's PO format that extraction and the catalogue test need."""

import json
import re
from dataclasses import dataclass

FIELD = re.compile(r'^(msg\w+(?:\[\d+\])?) ((?:".*"\n?)+)', re.MULTILINE)
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'


@dataclass(frozen=True)
class Entry:
    english: str
    plural: str = ""
    context: str = ""
    place: str = ""
    forms: tuple[str, ...] = ()
    is_fuzzy: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.context, self.english, self.plural

    @property
    def is_translated(self) -> bool:
        return all(self.forms) and not self.is_fuzzy


def parse_po(text: str) -> list[Entry]:
    """All entries but the header."""
    entries = []
    for block in text.split("\n\n"):
        fields = {name: "".join(map(json.loads, lines.splitlines())) for name, lines in FIELD.findall(block)}
        if not fields.get("msgid"):
            continue
        place = re.search(r"^#: (\S+)", block, re.MULTILINE)
        entry = Entry(
            english=fields["msgid"],
            plural=fields.get("msgid_plural", ""),
            context=fields.get("msgctxt", ""),
            place=place[1] if place else "",
            forms=tuple(value for name, value in fields.items() if name.startswith("msgstr")),
            is_fuzzy=re.search(r"^#,.*fuzzy", block, re.MULTILINE) is not None,
        )
        entries.append(entry)
    return entries


def entry_text(entry: Entry) -> str:
    fields = {"msgctxt": entry.context, "msgid": entry.english, "msgid_plural": entry.plural}
    lines = [f"{name} {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items() if value]
    blanks = ['msgstr[0] ""', 'msgstr[1] ""'] if entry.plural else ['msgstr ""']
    return "\n".join([f"#: {entry.place}", *lines, *blanks, ""])


def po_text(entries: list[Entry]) -> str:
    """A template, with no translations."""
    return "\n".join([HEADER, *map(entry_text, entries)])
