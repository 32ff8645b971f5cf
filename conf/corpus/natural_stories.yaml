name: natural_stories
path: ???      # a copy of github.com/languageMIT/naturalstories
realign: true  # the published word means are listed one word early
outcomes: [rt]
