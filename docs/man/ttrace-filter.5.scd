ttrace-filter(5)

# NAME

ttrace-filter - choose the functions that ttrace times or samples

# SYNOPSIS

*cc -fplugin=ttrace.so -fplugin-arg-ttrace-filter=*_FILE_ [*-fplugin-arg-ttrace-list*] ...

# DESCRIPTION

A filter is a UTF-8 text file with one rule a line. Words are separated by
spaces or tabs, and double quotes hold spaces. A word that starts with *#*
begins a comment. Keywords may be in any letter case. A bad line is a compile
error.

*category* _NAME_ _PATTERN_...
	The functions' time belongs to _NAME_. Unless they are also timed they are
	_sampled_: a call costs about a nanosecond, and their time is an estimate.

*include* _PATTERN_...
	The functions are _timed_: every call reads the clock, is counted, and can
	show on the timeline.

*exclude* _PATTERN_...
	Undoes both.

*yields* _PATTERN_...
	Calls to these functions may switch to another stack, as a fiber scheduler's
	do. *swapcontext*(3) and Boost.Fiber need no such rule.

The last *include* or *exclude* that matches decides whether a function is
timed, and the last *category* or *exclude* decides its category. Code with no
category has that of its nearest caller that has one. The attribute *no_ttrace*
beats the attribute *ttrace*, which beats the filter.

# PATTERNS

_GLOB_
	Matches, as in *glob*(7), a function's qualified name without parameters
	or return type, or its mangled name. A template matches with or without its
	arguments.

*file:*_GLOB_
	Matches the source file as *#line* gives it: the whole path, or any tail of
	it that starts after a slash. One star stops at a slash, and two do not. A
	glob that ends in a slash, or in a slash and a star, takes everything below
	that folder.

*lib:*_GLOB_
	Matches code that is not yours: functions that a system header defines, and
	direct calls to functions that the file only declares. A call's row has the
	callee's name, and counts the calls that are left after optimisation. If the
	callee is itself traced, its own category wins. A literal name that a system
	header declares needs no *lib:*.

Other wildcards pass over system headers and functions that the compiler generates.
In *include*, a bare star and a *file:* pattern also pass over functions that
are declared inline and have no loop and no call. A literal name always matches.
A report lists the literal names that matched nothing in the program.

# EXAMPLE

```
category parser  parse_* lex_* file:src/parse/
category alloc   lib:malloc lib:free "lib:operator new*"
include  parse_file "Engine::operator()" lib:fdatasync
exclude  file:third_party/ *_trivial
```

*ttrace init* prints a starter filter for a source tree, and
*-fplugin-arg-ttrace-list* prints each function that a filter selects.

# SEE ALSO

*ttrace*(1)
