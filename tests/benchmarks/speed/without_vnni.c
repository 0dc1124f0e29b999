/* Hides AVX-512 and VNNI from a process and its children. Linux, where /proc/cpuinfo has the flag cpuid_fault. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static void answer(int number, siginfo_t *info, void *context) {
    greg_t *r = ((ucontext_t *)context)->uc_mcontext.gregs;
    unsigned a, b, c, d, leaf = r[REG_RAX], part = r[REG_RCX];
    if (info->si_code != SI_KERNEL || *(unsigned short *)r[REG_RIP] != 0xA20F) { /* A real fault, and no CPUID. */
        signal(number, SIG_DFL);
        return;
    }
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, part, a, b, c, d);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && part == 0) {
        b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512CD | bit_AVX512IFMA);
        c &= ~(bit_AVX512VNNI | bit_AVX512VBMI | bit_AVX512VBMI2);
    }
    if (leaf == 7 && part == 1) a &= ~(bit_AVXVNNI | bit_AVX512BF16);
    r[REG_RAX] = a, r[REG_RBX] = b, r[REG_RCX] = c, r[REG_RDX] = d, r[REG_RIP] += 2;
}

__attribute__((constructor)) static void hide(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSEGV, &action, NULL) || syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0)) abort();
}
