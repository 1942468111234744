format: jb-book
root: chapters/preface
parts:
  - caption: "5 Decision trees: growing"
    chapters:
      - file: chapters/5-growing/rules
      - file: chapters/5-growing/entropy
      - file: chapters/5-growing/id3-c45
  - caption: "5 Decision trees: pruning"
    chapters:
      - file: chapters/5-pruning/penalised-loss
