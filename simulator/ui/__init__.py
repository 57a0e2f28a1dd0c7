"""The instrument panel. Panels draw what the machines computed; they never train.

Every screen is a `Panel` (panel.py): a plain object, free of Textual, with a table of keys, a
`tick` for the passing of time and a `paint` that fills a rectangle of a `Canvas` (canvas.py) with
named `Ink`s (look.py). So a lecture or the kiosk can embed any panel by ticking and painting it.
mark1/panel.py is the model to follow, and places.py is how one panel opens another.

`PanelApp` (app.py) is the one Textual application. It hosts a panel, adds the header, the footer,
the menu, help and dialogs, and sends the terminal only the rows that changed.

To see a panel with no terminal:

    picture(paint_screen(panel, 120, 36, choose_look("period"))).save("panel.png")
"""
