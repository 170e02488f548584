// Loads, uses and unloads a traced library twice, and checks that it really went away. A naive
// tracer keeps pointers to names in the unmapped library, or pins it in memory.
//
// library: plugin.so
// exit: 0
// calls: t_use_plugin=2 t_plugin_entry=2 t_plugin_inner=4 t_callback=2 t_afterwards=1
// self_ms: t_plugin_entry=100 t_plugin_inner=120 t_callback=80 t_afterwards=50
// total_ms: t_plugin_entry=300
#include "spin.h"
#include <dlfcn.h>

#ifdef LIBRARY

static int inner_runs;

static void t_plugin_inner(void)
{
    spin_ms(30);
    inner_runs++;
}

int t_plugin_entry(int (*callback)(int))
{
    t_plugin_inner();
    spin_ms(50);
    t_plugin_inner();
    return callback(inner_runs);
}

#else

static int t_callback(int n)
{
    spin_ms(40);
    return n * 10;
}

int t_use_plugin(void)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (!plugin)
        return 1;
    int (*entry)(int (*)(int)) = dlsym(plugin, "t_plugin_entry");
    if (!entry || entry(t_callback) != 20)
        return 2;
    if (dlclose(plugin) != 0)
        return 3;
    return dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD) ? 4 : 0;
}

void t_afterwards(void)
{
    spin_ms(50);
}

int main(void)
{
    for (int round = 0; round < 2; round++) {
        int failure = t_use_plugin();
        if (failure)
            return failure;
    }
    t_afterwards();
    return 0;
}

#endif
