grammar: null  # a grammar's file, or the name of one in conf/grammars
