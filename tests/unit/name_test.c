#include "common/base/array.h"
#include "common/filter/symbol_name.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void check(const char *symbol, name_demangler *fallback, const char *expected)
{
    char *name = name_from_symbol(symbol, fallback);

    assert_string_equal(name, expected);
    free(name);
}

static void keeps_the_qualified_name_alone(void **state)
{
    static const char *const names[][2] = {
        {"_Z2daIiEDcT_", "da<int>"},
        {"_Z2opIXadL_ZN1AltES0_EEEvv", "op<&A::operator<>"},
        {"_Z3addIiEDTplfp_fp_ET_", "add<int>"},
        {"_Z3memIiEM1AKFivEv", "mem<int>"},
        {"_Z3rowIiERA3_iv", "row<int>"},
        {"_Z4bothIiERA3_PFicEv", "both<int>"},
        {"_Z4pickIiEPFvcET_", "pick<int>"},
        {"_Z5outerIiEiT_", "outer<int>"},
        {"_Z5smallILi1EENSt9enable_ifIXltT_Li3EEiE4typeEv", "small<1>"},
        {"_ZN12_GLOBAL__N_14anonEv", "(anonymous namespace)::anon"},
        {"_ZN1AcmEi", "A::operator,"},
        {"_ZN1AcvDnEv", "A::operator decltype(nullptr)"},
        {"_ZN1AcvPA3_iEv", "A::operator int (*) [3]"},
        {"_ZN1AcvPT_IcEEv", "A::operator char*<char>"},
        {"_ZN1AcvPmEv", "A::operator unsigned long*"},
        {"_ZN1AltES_", "A::operator<"},
        {"_ZN1AptEv", "A::operator->"},
        {"_ZNK1AcvPFviEEv", "A::operator void (*)(int)"},
        {"_ZNK1AcviEv", "A::operator int"},
        {"_ZNKR1AclEi", "A::operator()"},
        {"_ZZ5outerIiEiT_ENKUliE_clEi", "outer<int>::{lambda(int)#1}::operator()"},
        {"_ZZNK1AcviEvENK3$_0clIiEEDaT_", "A::operator int::$_0::operator()<int>"},
        {"_ZZNK1AcviEvENKUlT_E_clIiEEDaS0_",
         "A::operator int::{lambda(auto:1)#1}::operator()<int>"},
        {"_ZZNKR1AclEiEN1L1gEi", "A::operator()::L::g"},
        {"_ZgtIiEbT_1A", "operator><int>"},
        {"_Zli2_xIJLc49ELc50EEEiv", "operator\"\"_x<(char)49, (char)50>"},
        {"_Zli3_kge", "operator\"\"_kg"},
        {"_ZlsIiEbT_1A", "operator<< <int>"},
        {"_ZltIiEbT_1A", "operator< <int>"},
        {"_ZrsIiEbT_1A", "operator>><int>"},
        {"*parse.constprop.0", "parse"},
        {"\001_Z1fi.cold", "f"},
        {".omp_outlined.", ".omp_outlined."},
        {"_Z4nameB5cxx11v", "name"},
        {"_ZThn8_N1A1fEv", "non-virtual thunk to A::f"},
        {"_ZTH1x", "TLS init function for x"},
        {"_Zbroken", "_Zbroken"},
        {"_Z7größev", "größe"},
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        check(names[i][0], NULL, names[i][1]);
}

/* Stands for a compiler's demangler: the signature follows the symbol's first two letters. */
static char *echo(const char *symbol)
{
    return strdup(symbol + 2);
}

static void reads_what_another_demangler_prints(void **state)
{
    (void)state;
    check("_Z void ns::f<int>(int) requires Small<T> && (N < 3)", echo, "ns::f<int>");
    check("_Z bool operator<<int>(int, A)", echo, "operator<<int>");
    check("_Z auto f<int>(int)::'lambda'(int)::operator()(int) const", echo,
          "f<int>::'lambda'::operator()");
    check("_Z1fv", echo, "f");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_the_qualified_name_alone),
        cmocka_unit_test(reads_what_another_demangler_prints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
