AM_CFLAGS = $(TTRACE_CFLAGS) -fplugin-arg-ttrace-filter=$(top_srcdir)/app.filter
AM_LDFLAGS = $(TTRACE_LIBS)

lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = shapes.c

bin_PROGRAMS = app
app_SOURCES = main.c numbers.c
app_LDADD = libshapes.la
