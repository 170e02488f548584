/* The code with which a unit finds the runtime and enrolls (common/abi/abi.h), for both back ends.
 *
 * It is written against a `Code`, which appends to a function in its compiler's own form. Every
 * value is as wide as a pointer, and every callee is called as `void *(void *, ...)`.
 *
 *     Value number(uint64_t), text(const char *)
 *     Value symbol(const char *name, Reference)       its address
 *     Value module()                                  the address of the module
 *     Value thread_pointer(), and size_t parked_offset()
 *     Value load(Value base, size_t offset, size_t size)
 *     void store(Value base, size_t offset, size_t size, Value)
 *     Value call(Value callee, std::vector<Value> arguments)
 *     Value choose(Value left, Value right, if_equal, otherwise)
 *
 * call() goes by the address and never through the PLT, which may not be relocated yet when an
 * ifunc's resolver opens a scope. choose() emits a branch. Its two arms are functions that emit
 * code and return a value.
 */
#ifndef TTRACE_ENROLLMENT_H
#define TTRACE_ENROLLMENT_H

#include "common/abi/abi.h"
#include "plugin/back_end.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

namespace ttrace
{

enum class Reference {
    Function,
    OptionalFunction, /* null if no module has it */
    OptionalVariable,
    Marker, /* a hidden variable, null if this module does not have it */
};

/* The object file that defines malloc() defines this too, as a hidden variable. */
constexpr char allocator_marker[] = "ttrace.allocator";

template <typename Code>
class Enrollment
{
public:
    using Value = typename Code::Value;

    explicit Enrollment(Code &code) : code_(code) {}

    /* All that a constructor does, but for the values that are its unit's own. */
    void enroll(Value unit, Value word)
    {
        unless(field(offsetof(ttrace_module, searched)), [&] {
            set_field(offsetof(ttrace_module, enroll), find_runtime());
            return set_field(offsetof(ttrace_module, searched), code_.number(1));
        });

        Value enroll = field(offsetof(ttrace_module, enroll));
        when(enroll, [&] { return code_.call(enroll, {unit, word}); });
    }

    /* Runs a unit's constructor ahead of its turn, where dlopen() is safe. It is not before libc
     * has started, nor in a module with its own malloc(), whose lock the caller may be holding. */
    void construct_early(Value constructor)
    {
        Value environment = code_.symbol("__environ", Reference::OptionalVariable);

        when(when(environment, [&] { return code_.load(environment, 0, sizeof(char **)); }), [&] {
            return unless(code_.symbol(allocator_marker, Reference::Marker),
                          [&] { return code_.call(constructor, {null()}); });
        });
    }

private:
    Value null() { return code_.number(0); }

    /* `value && then()` */
    template <typename Then>
    Value when(Value value, Then then)
    {
        return code_.choose(value, null(), [&] { return null(); }, then);
    }

    /* `value ? value : then()` */
    template <typename Then>
    Value unless(Value value, Then then)
    {
        return code_.choose(value, null(), then, [&] { return value; });
    }

    Value field(size_t offset) { return code_.load(code_.module(), offset, sizeof(uint64_t)); }

    Value set_field(size_t offset, Value value)
    {
        code_.store(code_.module(), offset, sizeof(uint64_t), value);
        return value;
    }

    /* By libc's reserved names, since the program may have functions of the plain ones. */
    Value libc(const char *name) { return code_.symbol(name, Reference::Function); }

    Value optional(const char *name) { return code_.symbol(name, Reference::OptionalFunction); }

    /* Where the linker saw a weak function, its address can be that of a PLT entry, and so not null
     * on a later glibc that lacks it. Hence this goes by the version. */
    Value libc_lacks_dlsym()
    {
        Value text = code_.call(libc("gnu_get_libc_version"), {null()});
        Value version = code_.load(text, 0, sizeof(uint32_t)), found = null();

        for (const char *old : {"2.28", "2.29", "2.30", "2.31", "2.32", "2.33"}) {
            uint32_t bytes;

            memcpy(&bytes, old, sizeof bytes);
            found = code_.choose(
                version, code_.number(bytes), [&] { return text; }, [&] { return found; });
        }
        return found;
    }

    /* Before glibc 2.34, dlsym() is in libdl, which few programs link. Those releases export the
     * loader that libc itself uses. A static program, whose AT_BASE is 0, must not load anything.
     */
    Value dlsym_from_libdl()
    {
        Value libc_dlopen = optional("__libc_dlopen_mode");
        Value libdl = when(when(libc_dlopen, [&] { return libc_lacks_dlsym(); }), [&] {
            return when(code_.call(libc("__getauxval"), {code_.number(AT_BASE)}),
                        [&] { return open(libc_dlopen, "libdl.so.2", RTLD_NOW | RTLD_GLOBAL); });
        });

        return when(libdl, [&] {
            return code_.call(optional("__libc_dlsym"), {libdl, code_.text("dlsym")});
        });
    }

    /* A static program gets null. */
    Value look_up(Value library, const char *name)
    {
        return when(dlsym_, [&] { return code_.call(dlsym_, {library, code_.text(name)}); });
    }

    /* The loader's last complaint, which it then forgets. */
    Value take_error()
    {
        return when(dlerror_, [&] { return code_.call(dlerror_, {null()}); });
    }

    Value find_runtime()
    {
        code_.call(libc(TTRACE_ANCHOR_SYMBOL), {null()});
        return unless(optional(TTRACE_ENROLL_SYMBOL), [&] {
            Value error_address = code_.call(libc("__errno_location"), {null()});
            Value error = code_.load(error_address, 0, sizeof(int));
            Value secure = code_.call(libc("__getauxval"), {code_.number(AT_SECURE)});
            Value found = code_.choose(
                secure, null(), [&] { return load_runtime(); }, [&] { return null(); });

            code_.store(error_address, 0, sizeof(int), error);
            return found;
        });
    }

    Value open(Value dlopen, const char *path, int flags = RTLD_NOW)
    {
        return code_.call(dlopen, {code_.text(path), code_.number(flags)});
    }

    Value load_runtime()
    {
        dlsym_ = unless(optional("dlsym"), [&] { return dlsym_from_libdl(); });
        dlerror_ = unless(optional("dlerror"), [&] { return look_up(null(), "dlerror"); });

        Value dlopen = look_up(null(), "dlopen");
        Value library = when(dlopen, [&] {
            Value loaded = open(dlopen, TTRACE_SONAME, RTLD_NOW | RTLD_NOLOAD);
            loaded = unless(loaded, [&] { return open(dlopen, back_end_runtime_path()); });
            return unless(loaded, [&] { return open(dlopen, TTRACE_SONAME); });
        });
        Value found = code_.choose(
            library, null(), [&] { return complain_once(dlopen); },
            [&] { return look_up(library, TTRACE_ENROLL_SYMBOL); });

        take_error();
        return found;
    }

    Value complain_once(Value dlopen)
    {
        Value thread = code_.thread_pointer();
        size_t flag = code_.parked_offset() + offsetof(ttrace_word, context);
        Value warned = code_.number(TTRACE_WARNED);

        code_.choose(
            code_.load(thread, flag, sizeof(uint32_t)), warned, [&] { return null(); },
            [&] {
                code_.store(thread, flag, sizeof(uint32_t), warned);
                return code_.choose(
                    dlopen, null(), [&] { return complain_of_no_loader(); },
                    [&] { return complain_with_reason(dlopen); });
            });
        return null();
    }

    Value complain_of_no_loader()
    {
        static const char message[] =
            "ttrace: cannot load " TTRACE_SONAME " without dlopen(), so this program runs "
            "untraced; link it with -lttrace, as a static program must\n";

        return code_.call(libc("__write"), {code_.number(STDERR_FILENO), code_.text(message),
                                            code_.number(sizeof message - 1)});
    }

    /* If the runtime is beside the plugin, what matters is why that one did not load. Preloading
     * also helps where the loader's reserve for thread-locals is used up. */
    Value complain_with_reason(Value dlopen)
    {
        static const char format[] =
            "ttrace: cannot load " TTRACE_SONAME " (%s), so this program runs untraced; start it "
            "with LD_PRELOAD=%s\n";
        Value path = code_.text(back_end_runtime_path());
        Value print = look_up(null(), "dprintf");
        Value missing = code_.call(look_up(null(), "faccessat"),
                                   {code_.number(AT_FDCWD), path, code_.number(F_OK), null()});
        Value advice = code_.choose(
            missing, null(),
            [&] {
                open(dlopen, back_end_runtime_path());
                return path;
            },
            [&] {
                open(dlopen, TTRACE_SONAME);
                return code_.text("PREFIX/lib/" TTRACE_SONAME ", or install ttrace here");
            });

        return code_.call(print,
                          {code_.number(STDERR_FILENO), code_.text(format), take_error(), advice});
    }

    Code &code_;
    Value dlsym_{}, dlerror_{}; /* within load_runtime() */
};

} // namespace ttrace

#endif
