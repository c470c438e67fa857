CFLAGS ?= -O2
SOURCES = board.c eval.c search.c uci.c

engine: $(SOURCES) engine.h
	$(CC) -std=c11 $(CFLAGS) -Wall -Wextra $(SOURCES) -o $@
