SOURCES = board.c eval.c search.c uci.c

engine: $(SOURCES) engine.h
	$(CC) -std=c11 -O1 -Wall -Wextra $(SOURCES) -o $@
