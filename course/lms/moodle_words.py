"""Says what the words in Moodle's grading worksheet mean, for `moodle_worksheet.py`.

Moodle translates a submission's status and its "yes" and "no", and a site may change them. The
instructor can explain further words in `course.toml`.
"""

import json
from collections.abc import Iterable
from typing import Literal

from pydantic import RootModel

from course.lms.tables import normalize_words
from course.model.folder import SETTINGS_FILE

Meaning = Literal["submitted", "draft", "reopened", "not submitted", "yes", "no"]
STATUSES = ("submitted", "draft", "reopened", "not submitted")
# These are from the 22 language packs that docs/lms.md lists, from Moodle 3.6 to 4.5.
KNOWN_WORDS: dict[Meaning, list[str]] = {
    "submitted": [
        "Submitted", "Submitted for grading", "S'ha tramès per qualificar",
        "S'ha tramès per a qualificar", "Zur Bewertung abgegeben", "Υποβλήθηκε για βαθμολόγηση",
        "Enviado para calificar", "Kalifikatua izan dadin bidalita", "Kalifikatzeko bidalia",
        "Remis pour évaluation", "Entregado para cualificacións",
        "Consegnato per la valutazione", "評定のために提出済み", "채점을 위해 제출되었습니다.",
        "Pateikta vertinimui", "Opdracht ingestuurd om te beoordelen",
        "Submetido para avaliação", "Trimis pentru notare", "Отправлено для оценивания",
        "Ответы для оценки", "Inlämnad för betygsättning", "Inlämnad för betygssättning",
        "Not verilmesi için gönderildi", "Здано на оцінення", "已提交请评分", "已经提交",
        "مسلمة للتقييم", "درجہ بندی کے لیے جمع کرایا",
    ],
    "draft": [
        "Draft (not submitted)", "Esborrany (no s'ha tramès la versió definitiva)",
        "Entwurf (nicht abgegeben)", "Προσχέδιο (δεν υποβλήθηκε)", "Borrador (no enviado)",
        "Zirriborroa (bidali gabea)", "Brouillon (non remis)",
        "Versión preliminar (non entregada)", "Bozza (non consegnato)", "下書き (未提出)",
        "초안(제출 되지 않았음)", "Juodraštis (nepateiktas)", "Concept (nog niet ingestuurd)",
        "Kladwerk (nog niet ingestuurd)", "Trabalho em curso (não submetido)",
        "Draft (netrimis)", "Черновик (не отправлен на проверку)", "Черновик (не представлен)",
        "Utkast (ej inlämnad)", "Taslak (gönderilmedi)", "Чорновик (не здано)",
        "草稿（未提交）", "مسودة (غير مسلمة)", "مسودہ (جمع نہیں کیا گیا)",
    ],
    "reopened": [
        "Reopened", "Reoberta", "Erneut geöffnet", "Άνοιξε ξανά", "Reabierto", "Berrirekita",
        "Rouvert", "Reaberto", "Riaperto", "再オープン", "다시 오픈됨", "Vėl atidarytas",
        "Heropend", "Reaberta", "Redeschis", "Разрешен повторный ответ", "Возобновлено",
        "Återöppnad", "Tekrar açıldı", "Дозволено перездати", "重新开启", "已开启重交",
        "أُعيد فتحه", "دوبارہ کھول دیا گیا",
    ],
    "yes": [
        "Yes", "Sí", "Ja", "Ναι", "Bai", "Oui", "Si", "Sì", "예", "Taip", "Sim", "Da", "Да",
        "Evet", "Так", "是的", "是", "نعم", "ہاں",
    ],
    "no": [
        "No", "Nein", "Όχι", "Ez", "Non", "아니오", "Ne", "Nee", "Não", "Nu", "Нет", "Nej",
        "Hayır", "Ні", "否", "لا", "نہیں",
    ],
    "not submitted": ["No submission"],  # in any language, such a row has no time
}  # fmt: skip


class InstructorWords(RootModel[dict[str, Meaning]]):
    """Holds the `[moodle]` section of `course.toml`, which gives the meaning of further words."""


def word_key(word: str) -> str:
    """Returns one spelling for a word, whatever its case, its apostrophes and a full stop."""
    return normalize_words(word).replace("’", "'").rstrip(".")


def meanings_by_key(instructor_words: InstructorWords) -> dict[str, Meaning]:
    """Maps the `word_key` of every word that we or the instructor know to its meaning."""
    meanings = {}
    for meaning, words in KNOWN_WORDS.items():
        for word in words:
            meanings[word_key(word)] = meaning
    for word, meaning in instructor_words.root.items():
        meanings[word_key(word)] = meaning
    return meanings


def ask_for_meanings(words: Iterable[str]) -> str:
    """Returns a message that asks what the words mean, with lines to copy into `course.toml`."""
    request = (
        f"Download the worksheet in English, or say in {SETTINGS_FILE} what these words mean. "
        'A status is "submitted", "draft" or "reopened", and whether a grade can be changed is '
        '"yes" or "no". Add the heading only once.'
    )
    lines = [request, "", "[moodle]"]
    distinct_words = {word_key(word): word for word in words}
    for word in distinct_words.values():
        quoted = json.dumps(word, ensure_ascii=False)
        lines.append(f'{quoted} = "?"')
    return "\n".join(lines)
