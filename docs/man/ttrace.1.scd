ttrace(1)

# NAME

ttrace - show where the time of a C or C++ program went

# SYNOPSIS

*cc -fplugin=ttrace.so* [*-fplugin-arg-ttrace-filter=*_FILTER_] _SOURCE_...

*ttrace* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

# DESCRIPTION

A program that was built with the plugin, by GCC or Clang, writes a trace when
it ends. *ttrace* reads traces and shows _self time_: the time during which a
piece of code was the innermost traced code on its thread. Self times never
overlap, so the rows of every view add up to the traced time exactly.

A thread's wall time is _CPU time_ plus _waiting_. When over a quarter of the
traced time is waiting, a table leads with the CPU time and shows the waiting
apart. JSON, CSV, the exports and the gate use wall time unless *--time* is
given.

A _NAME_ is matched as a filter's pattern is, so _Map::get_ and _\*::read_ work.
An exact name wins, and several matches are added up.

*ttrace-filter*(5) describes the _FILTER_ that chooses what is traced.

A _TRACE_ is a trace (gzip too), the recording of a process that died or still
runs, another tool's Chrome trace, a *perf.data* file, or a folder of those. A
folder of folders is repeated runs. One with .o files is a build tree and one
run, unless its subfolders are named run-_N_.

*-h* or *--help*, alone or after a command, prints help. *--version* prints the
version.

# COMMANDS

## report

*ttrace report* [_OPTION_...] _TRACE_...

Prints where the time went. Several traces are added up.

*--by* category|function|file|thread|process|detail|wait|interval
	What a row is. The default is category, or function if there is no category.
	The views by thread and by process state their imbalance. The view by wait
	divides the waiting by system call. The view by interval divides the run
	into up to 20 equal parts, in order.

*--format* table|json|csv
	The default is table. On a terminal it is fitted to the width and shows the
	first 40 rows.

## callers

*ttrace callers* [_OPTION_...] _NAME_ _TRACE_...

Splits the self time of _NAME_, a category or else a function, by the nearest
category or timed function around it other than its own. It takes *--by*
category|function, and *--format*. With *--by* wait it shows what _NAME_ waits
in, and with *--by* interval when it ran. A trace from *run --perf* has the real
calling functions.

## latency

*ttrace latency* [_OPTION_...] _TRACE_...

Prints how long one call of each timed function, block and span takes, callees
included. The count, the minimum and the maximum are exact, and the percentiles
are within 10%. It takes *--format* and *--since*.

*--name* _NAME_
	Only that one, with a histogram and its ten slowest calls: when each
	began, its thread and its detail, and what it spent its time in.

## diff

*ttrace diff* [_OPTION_...] _BASE_ _NEW_

Prints what got slower and under which caller, largest growth first. With
repeated runs on both sides it compares their means, and tells growth from noise
by Welch's t-test with Holm's correction. Each row is tested as it is, and again
with the speed of each run taken out. It takes *--by* and *--format* as *report*
does. It refuses a folder that has a trace beside its runs, unless that was
merged from them.

*--fail-above* _N_%
	Exit with status 1 if a row or the whole grew, beyond noise, by more than
	that share of _BASE_'s traced time. With a single run on a side this goes by
	size alone. An incomplete trace, an empty recording and a side with no
	traced time are refused.

*--allow-incomplete*
	Let the gate take processes that ended unseen, such as the workers of a
	Python pool. A process that still runs is refused all the same.

## run

*ttrace run* [_OPTION_...] [--] _PROGRAM_ [_ARGUMENT_...]

Runs the program, keeps the traces of all its processes, and prints the report.

*-o*, *--output* _FOLDER_
	Where the traces go. It is made if need be, and must hold no traces yet. The
	default is a new folder in *TMPDIR*.

*--repeat* _N_
	Run it _N_ times, each into a folder of its own. A run that fails is the
	last.

*--perf*[=_HZ_]
	Sample whole call stacks with *perf*(1), 999 times a second by default. The
	program needs *-g*, and not the plugin. The trace has CPU time only, with each
	function's real callers. Where perf may not sample, the program is not run.

*--categories* _FILTER_
	Group the report by that filter's categories. With *--perf* the trace keeps
	them. Without a filter, that trace has the categories that the program was
	built with, or else one for each source folder and library.

## merge

*ttrace merge* *-o* _FILE_ _TRACE_...

Writes one Chrome trace with all of the processes, aligned by the wall clock.
For _FILE_, which *--output* gives too, - is standard output. If _FILE_ is an
earlier merge, it is replaced, and may be an input too; any other trace is
refused.

## export

*ttrace export* *--to* html|pprof|folded *-o* _FILE_ [_OPTION_...] _TRACE_...

Writes a report in one HTML file, a profile for pprof, or folded stacks for
flame graph tools. _FILE_ is as for *merge*, but no trace is ever replaced.

*--by* wait
	Export the waiting, with what was waited in as the innermost frame.

## top

*ttrace top* [_OPTION_...] _PID_|_TRACE_

Shows the breakdown of a running process over the last interval, without
stopping or signalling it. Without a terminal it prints one table for each
interval. It takes *--by* as *report* does.

*--interval* _SECONDS_
	The time between readings. The default is 1.

The keys *c*, *f*, *i*, *t*, *p*, *d*, *a* and *v* choose the view by category,
function, file, thread, process, detail, wait and interval, and *Tab* the next
one. *m* goes through wall time, CPU time and waiting. *w* switches between the
last interval and the whole run, and *q* quits. With *--from -10s* it shows the
last ten seconds.

## save

*ttrace save* [*--for* _TIME_] *-o* _FILE_ _PID_

Writes a trace of all that a running process has recorded so far, without
stopping or signalling it. The process may be in a container, and must be the
user's own unless the user is root.

*--for* _TIME_
	Only what it does from now on, for that long. Ctrl-C ends that early.

*-o*, *--output* _FILE_
	The trace to write; - is standard output.

## pause

*ttrace pause* _PID_

Stops the tracing of a running process, as *ttrace_pause*() does. The process
runs on, and gets no signal.

## resume

*ttrace resume* _PID_

Starts it again, also for a process that began with *TTRACE\_MODE*=paused.

## init

*ttrace init* [_FOLDER_]

Prints a starter filter for a source tree, with a category for each source
folder, each bundled library and the allocator. A folder that holds most of the
program gets one for each file. Tests and examples are left as comments.

# NARROWING

These apply to *report*, *callers*, *diff*, *export* and *top*.

*--time* wall|cpu|wait
	Which time all figures are of. A program with only timed functions needs
	*TTRACE\_SAMPLER=on* to tell CPU time from waiting.

*--thread* _NAME_
	Keep only the threads of that name or id. It may be repeated.

*--ignore* _NAME_
	Leave out the self time of that category or function. It may be repeated.

*--under* _NAME_
	Keep only the time inside that timed scope, or in a trace from perf inside
	that function. In *diff*, both sides must have it.

*--categories* _FILTER_
	Put the recorded functions into that filter's categories.

*--from* _TIME_, *--until* _TIME_
	Keep a window of the run, counted from the earliest process's start. A _TIME_
	is a number and ns, us, ms or s. A negative one counts back from the end,
	which for a live process is now.

*--since* _TRACE_
	Keep what came after that earlier trace of the same process.

# ENVIRONMENT

A traced program reads these:

*TTRACE\_OUTPUT*
	The trace's file, in which %n is the program, %p the pid, %h the host and %r
	the MPI rank; or a folder, which exists or ends in /, that gets one file for
	each process. The default is ttrace-%n-%p.json. While the process runs, or
	if it dies, its recording is that path plus .recording.

*TTRACE\_MODE*
	*on*, the default; *paused*, until the program calls ttrace\_resume(); or
	*off*.

*TTRACE\_GRANULARITY*
	Shorter scopes stay off the timeline, but count in every total. A bare
	number is microseconds. The default is 500us.

*TTRACE\_BUFFER*
	The cap on timeline data, at which the timeline gets coarser. The default is
	256M.

*TTRACE\_SAMPLER*
	*auto*, the default, samples only a program that has sampled functions. *on*
	also samples one with timed functions alone, to tell their CPU time from
	their waiting.

*TTRACE\_SIGNAL*
	Whether a SIGURG at the kernel's tick takes samples of CPU time. *auto*, the
	default, uses it only for a thread that the sampler cannot see otherwise, as
	when no core is free. The other values are *always* and *never*.

The command reads these:

*NO\_COLOR*
	If it is not empty, there is no colour.

*COLUMNS*
	The width of a table that does not go to a terminal.

# EXIT STATUS

0 is success, 1 a failed gate, and 2 bad usage, bad input or an output that
could not be written. *run* passes on the program's status, or 128 plus the
signal that ended it; if that is 0 and a trace cannot be read, the status is 2.

# EXAMPLES

Trace a program by source folder:

```
ttrace init src > app.filter
cc -O2 -fplugin=ttrace.so -fplugin-arg-ttrace-filter=app.filter src/*/*.c -o app
ttrace run ./app
```

Fail if a change made anything slower by over 5% of the whole:

```
ttrace run --repeat 5 -o base ./old-app
ttrace run --repeat 5 -o new ./app
ttrace diff --fail-above 5% base new
```

# SEE ALSO

*ttrace-filter*(5), *gcc*(1), *clang*(1), *perf*(1)
