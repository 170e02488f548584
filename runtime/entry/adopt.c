#include "runtime/entry/adopt.h"

#include "runtime/base/settings.h"
#include "runtime/profiler/word.h"
#include "runtime/sampling/sampling.h"

__attribute__((used)) void adopt_thread(void)
{
    struct profiler *profiler = settings.mode == MODE_OFF ? NULL : threads_profiler();
    struct ttrace_word *word = word_of_this_thread();

    if (profiler) {
        profiler->thread->sampled = true;
        sampling_prepare_thread();
    } else if (settings.mode != MODE_OFF && !records_error()) {
        records_count_loss(PROFILE_LOST_SAMPLES, 1);
    }
    if (word->site == TTRACE_SITE_NEW_THREAD)
        word->site = TTRACE_SITE_IDLE;
}

#if defined(__x86_64__)

#include <cpuid.h>

/* The room that XSAVE needs for the x87, SSE, AVX and AVX-512 registers; 0 without XSAVE. */
__attribute__((used)) uint64_t adopt_xsave_size;

void adopt_set_up(void)
{
    enum { UP_TO_AVX512 = 2688 };
    unsigned a, b, c, d;

    if (!adopt_xsave_size && __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE)
        adopt_xsave_size = UP_TO_AVX512;
}

/* Keeps every register, so that the sampled function needs no frame for it. */
__asm__(".pushsection .text\n"
        ".globl adopt_hook\n"
        ".hidden adopt_hook\n"
        ".type adopt_hook, @function\n"
        "adopt_hook:\n"
        "    .cfi_startproc\n"
        "    endbr64\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
        "    push %\\register\n"
        "    .endr\n"
        "    mov adopt_xsave_size(%rip), %rcx\n"
        "    test %rcx, %rcx\n"
        "    jz 1f\n"
        "    sub %rcx, %rsp\n"
        "    and $-64, %rsp\n"
        "    xor %edx, %edx\n"
        "    .irp offset, 512, 520, 528, 536, 544, 552, 560, 568\n" /* the area's header */
        "    mov %rdx, \\offset(%rsp)\n"
        "    .endr\n"
        "    mov $0xe7, %eax\n"
        "    xsave64 (%rsp)\n"
        "    call adopt_thread\n"
        "    mov $0xe7, %eax\n"
        "    xor %edx, %edx\n"
        "    xrstor64 (%rsp)\n"
        "    jmp 2f\n"
        "1:  sub $512, %rsp\n"
        "    and $-16, %rsp\n"
        "    fxsave64 (%rsp)\n"
        "    call adopt_thread\n"
        "    fxrstor64 (%rsp)\n"
        "2:  lea -72(%rbp), %rsp\n"
        "    .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax, rbp\n"
        "    pop %\\register\n"
        "    .endr\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size adopt_hook, . - adopt_hook\n"
        ".popsection\n");

#else

void adopt_set_up(void) {}

void adopt_hook(void)
{
    adopt_thread();
}

#endif
