"""What the words in Moodle's worksheet mean. Moodle translates them, and a site may change them."""

import json
from collections.abc import Iterable
from typing import Literal

from pydantic import RootModel

from course.lms.tables import plain
from course.model.folder import SETTINGS_FILE

Meaning = Literal["submitted", "draft", "reopened", "not submitted", "yes", "no"]
STATUSES = ("submitted", "draft", "reopened", "not submitted")
# As the 22 language packs that docs/lms.md lists have them, from Moodle 3.6 to 4.5.
WORDS: dict[Meaning, list[str]] = {
    "submitted": [
        *("Submitted", "Submitted for grading", "S'ha tramès per qualificar"),
        *("S'ha tramès per a qualificar", "Zur Bewertung abgegeben", "Υποβλήθηκε για βαθμολόγηση"),
        *("Enviado para calificar", "Kalifikatua izan dadin bidalita", "Kalifikatzeko bidalia"),
        *("Remis pour évaluation", "Entregado para cualificacións"),
        *("Consegnato per la valutazione", "評定のために提出済み", "채점을 위해 제출되었습니다."),
        *("Pateikta vertinimui", "Opdracht ingestuurd om te beoordelen"),
        *("Submetido para avaliação", "Trimis pentru notare", "Отправлено для оценивания"),
        *("Ответы для оценки", "Inlämnad för betygsättning", "Inlämnad för betygssättning"),
        *("Not verilmesi için gönderildi", "Здано на оцінення", "已提交请评分", "已经提交"),
        *("مسلمة للتقييم", "درجہ بندی کے لیے جمع کرایا"),
    ],
    "draft": [
        *("Draft (not submitted)", "Esborrany (no s'ha tramès la versió definitiva)"),
        *("Entwurf (nicht abgegeben)", "Προσχέδιο (δεν υποβλήθηκε)", "Borrador (no enviado)"),
        *("Zirriborroa (bidali gabea)", "Brouillon (non remis)"),
        *("Versión preliminar (non entregada)", "Bozza (non consegnato)", "下書き (未提出)"),
        *("초안(제출 되지 않았음)", "Juodraštis (nepateiktas)", "Concept (nog niet ingestuurd)"),
        *("Kladwerk (nog niet ingestuurd)", "Trabalho em curso (não submetido)"),
        *("Draft (netrimis)", "Черновик (не отправлен на проверку)", "Черновик (не представлен)"),
        *("Utkast (ej inlämnad)", "Taslak (gönderilmedi)", "Чорновик (не здано)"),
        *("草稿（未提交）", "مسودة (غير مسلمة)", "مسودہ (جمع نہیں کیا گیا)"),
    ],
    "reopened": [
        *("Reopened", "Reoberta", "Erneut geöffnet", "Άνοιξε ξανά", "Reabierto", "Berrirekita"),
        *("Rouvert", "Reaberto", "Riaperto", "再オープン", "다시 오픈됨", "Vėl atidarytas"),
        *("Heropend", "Reaberta", "Redeschis", "Разрешен повторный ответ", "Возобновлено"),
        *("Återöppnad", "Tekrar açıldı", "Дозволено перездати", "重新开启", "已开启重交"),
        *("أُعيد فتحه", "دوبارہ کھول دیا گیا"),
    ],
    "yes": [
        *("Yes", "Sí", "Ja", "Ναι", "Bai", "Oui", "Si", "Sì", "예", "Taip", "Sim", "Da", "Да"),
        *("Evet", "Так", "是的", "是", "نعم", "ہاں"),
    ],
    "no": [
        *("No", "Nein", "Όχι", "Ez", "Non", "아니오", "Ne", "Nee", "Não", "Nu", "Нет", "Nej"),
        *("Hayır", "Ні", "否", "لا", "نہیں"),
    ],
    "not submitted": ["No submission"],  # in any language, such a row has no time
}


class OwnWords(RootModel[dict[str, Meaning]]):
    """The `[moodle]` section of `course.toml`, in which the instructor explains other words."""


def spelling(word: str) -> str:
    """Gives one spelling for a word, whatever its case, its apostrophes and a full stop."""
    return plain(word).replace("’", "'").rstrip(".")


def meanings_with(own: OwnWords) -> dict[str, Meaning]:
    """Gives the meaning of every known word, by its `spelling`."""
    meanings = {}
    for meaning, words in WORDS.items():
        for word in words:
            meanings[spelling(word)] = meaning
    for word, meaning in own.root.items():
        meanings[spelling(word)] = meaning
    return meanings


def question_about(words: Iterable[str]) -> str:
    """Asks what the words mean, and ends in the lines that answer it."""
    distinct = {spelling(word): word for word in words}
    lines = [f'{json.dumps(word, ensure_ascii=False)} = "?"' for word in distinct.values()]
    request = (
        f"Download the worksheet in English, or say in {SETTINGS_FILE} what these words mean. "
        'A status is "submitted", "draft" or "reopened", and whether a grade can be changed is '
        '"yes" or "no". Add the heading only once.'
    )
    return "\n".join([request, "", "[moodle]", *lines])
