// A page that is just the SVG given, from which drawing.py takes a PDF or a PNG.
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")
