"""Makes the three sample documents that are not plain text. It needs reportlab, Pillow and the DejaVu fonts."""

import io
import zipfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

HERE = Path(__file__).parent
rl_config.invariant, rl_config.useA85 = True, False

MANUAL = {
    "1 Before you start": {
        "1.1 What the pump does": "The pump lifts water from the spring box to the tank on the hill. It starts when the "
        "tank falls to half, and stops when the float switch closes. On an ordinary day it runs for about three hours.",
        "1.2 Working safely": "Switch off the supply and lock the isolator before any work on the pump. The float switch "
        "can start the motor at any moment. Let the casing cool, and open the drain plug slowly to release the pressure.",
        "1.3 Tools": "Bring two spanners of 17 mm, a grease gun, a bucket and a torch. Everything else is in the cabinet.",
    },
    "2 Starting the pump": {
        "2.1 Priming": "Fill the casing with clean water through the top plug until no more bubbles rise. Never run the "
        "pump dry: the shaft seal is cooled by the water, and is ruined within a minute without it.",
        "2.2 The first minutes": "Open the inlet valve fully, start the motor, and then open the outlet valve a quarter "
        "turn at a time. The gauge should settle between 3.2 and 3.6 bar.",
        "2.3 Frost": "If the pump will stand still in freezing weather, drain the casing and leave both plugs out.",
    },
    "3 Finding faults": {
        "3.1 No water arrives": "The pump has probably lost its prime. Look for a leak in the foot valve, clear the "
        "strainer of leaves, and prime the casing again.",
        "3.2 A noise like gravel": "This is cavitation, which wears the impeller away. Make sure that the inlet valve is "
        "fully open, and that the water in the spring box stands above the strainer.",
        "3.3 Dripping at the shaft": "A few drops an hour are normal. Replace the shaft seal when it drips more than ten "
        "times a minute, and fit a new casing gasket at the same time.",
    },
}

PLAN = [
    ("Title", "Maintenance plan"),
    ("Normal", "This plan covers the pump, the spring box and the tank. Write each visit on an inspection sheet."),
    ("Heading1", "Regular work"),
    [
        ("How often", "Task", "Minutes"),
        ("Weekly", "Read the gauge and count the drips at the shaft seal", "5"),
        ("Monthly", "Clear the strainer and test the float switch", "20"),
        ("Quarterly", "Grease the motor bearings", "15"),
        ("Yearly", "Empty and scrub the tank", "240"),
    ],
    ("Heading1", "Through the year"),
    ("Heading2", "Before winter"),
    ("Normal", "Wrap the outdoor pipes, and check that the frost heater comes on below five degrees."),
    ("Heading2", "After a storm"),
    ("Normal", "Stop the pump while the spring runs cloudy, since grit wears the seal and the impeller."),
]

SHEET = [
    "Inspection sheet",
    "The gauge read 3.4 bar with both valves open.",
    "The shaft seal dripped four times a minute.",
    "Corrosion was found on the lower flange bolts.",
    "The strainer was cleared of leaves and moss.",
    "Replace the flange bolts before the next frost.",
]


def manual() -> None:
    def style(size: int, font: str = "Helvetica-Bold", colour: str = "#0b6b7a", above: int = 18) -> ParagraphStyle:
        return ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.45, textColor=colour, spaceBefore=above)

    story = [Paragraph("Pump manual", style(30))]
    for chapter, sections in MANUAL.items():
        story.append(Paragraph(chapter, style(20)))
        for heading, text in sections.items():
            story += [Paragraph(heading, style(15)), Paragraph(text, style(12, "Helvetica", "#1c2530", 8))]
        story.append(PageBreak())
    SimpleDocTemplate(str(HERE / "manual.pdf"), pagesize=A4, title="Pump manual", author="", subject="").build(story)


def plan() -> None:
    def paragraph(style: str, text: str) -> str:
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'

    def table(rows: list[tuple[str, ...]]) -> str:
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in (1600, 6000, 1200))
        cells = ("".join(f"<w:tc>{paragraph('Normal', cell)}</w:tc>" for cell in row) for row in rows)
        return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"

    schemas = "http://schemas.openxmlformats.org"
    main = f'xmlns:w="{schemas}/wordprocessingml/2006/main"'
    media = "application/vnd.openxmlformats"

    def relation(kind: str, target: str) -> str:
        return (
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    body = "".join(table(part) if isinstance(part, list) else paragraph(*part) for part in PLAN)
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}"><w:name w:val="{name}"/>'
        f'<w:pPr><w:spacing w:before="{size * 5}" w:after="80"/></w:pPr><w:rPr><w:sz w:val="{size}"/></w:rPr></w:style>'
        for name, size in {"Normal": 22, "Title": 52, "heading 1": 34, "heading 2": 27}.items()
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{media}-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{media}-officedocument.wordprocessingml.document.main+xml"/>'
        f'<Override PartName="/word/styles.xml" ContentType="{media}-officedocument.wordprocessingml.styles+xml"/></Types>',
        "_rels/.rels": relation("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": relation("styles", "styles.xml"),
        "word/document.xml": f"<w:document {main}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {main}>{styles}</w:styles>",
    }
    with zipfile.ZipFile(HERE / "plan.docx", "w") as package:
        for name, xml in parts.items():
            package.writestr(zipfile.ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>{xml}', zipfile.ZIP_DEFLATED)


def sheet() -> None:
    page = Image.new("L", (1240, 1754), 244)
    pen = ImageDraw.Draw(page)
    for index, line in enumerate(SHEET):
        pen.text((140, 170 + 100 * index), line, 40, ImageFont.truetype("DejaVuSerif.ttf", 34 if index else 54))
    picture = io.BytesIO()
    page.rotate(0.5, Image.BICUBIC, fillcolor=244).save(picture, "JPEG", quality=45, optimize=True)
    canvas = Canvas(str(HERE / "scan.pdf"), pagesize=A4)
    canvas.setTitle(SHEET[0])
    canvas.setAuthor("")
    canvas.drawImage(ImageReader(picture), 0, 0, *A4)
    canvas.save()


manual()
plan()
sheet()
