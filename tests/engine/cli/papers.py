"""Small invented documents."""

import pymupdf

ORCHARD = (
    "The Fenwick orchard was planted by Marta Oyelaran in 1962. It covers eleven hectares beside the river.",
    "The orchard's cider press holds 450 litres. Visitors may see the press on Saturdays in autumn.",
)
KILN = (
    "The Dunmore kiln was built by Tobias Lindqvist in 1874. "
    "The kiln is fired with beech wood and reaches 1,280 degrees. A firing lasts three days.\n"
)


def write_pdf(path, *pages, password=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as document:
        for text in pages:
            document.new_page().insert_textbox((72, 200, 400, 600), text, fontsize=11)
        locking = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
        path.write_bytes(document.tobytes(**locking))
    return path


def boxed_words(path, citation):
    """The words that a citation's boxes cover in the file itself."""
    with pymupdf.open(path) as document:
        words = document[citation["page"] - 1].get_text("words")
    boxes = [pymupdf.Rect(box) for box in citation["boxes"]]
    return [word for x0, y0, x1, y1, word, *_ in words if any(((x0 + x1) / 2, (y0 + y1) / 2) in box for box in boxes)]
