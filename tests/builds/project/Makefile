# The same project, through pkg-config.
CFLAGS += -MMD $(shell pkg-config --cflags ttrace) -fplugin-arg-ttrace-filter=app.filter
LDFLAGS += $(shell pkg-config --libs ttrace)

app: main.o numbers.o libshapes.so
	$(CC) $(LDFLAGS) -Wl,-rpath,'$$ORIGIN' $^ -o $@

libshapes.so: shapes.o
	$(CC) $(LDFLAGS) -shared $^ -o $@

shapes.o: CFLAGS += -fPIC

-include *.d
