/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's assembly annotations, for building drivers/ in user space. */
#ifndef NATIVE_LINUX_LINKAGE_H
#define NATIVE_LINUX_LINKAGE_H

.macro	_function_start	name, global=1
  .if \global
	.globl		\name
  .endif
	.type		\name, @function
	.balign		16
\name:
#ifdef __aarch64__
	hint		#34	/* This is "bti c", which an indirect call may have to land on. */
#elif defined(__x86_64__)
  .if \global
	endbr64		/* The same for x86, where a CPU without CET takes it for a no-op. */
  .endif
#endif
.endm

/*
 * One object without this note would turn the CPU's protection of branches and returns
 * off in the whole program.  Its two bits claim BTI and PAC on arm64, where no function
 * here saves a return address, and IBT and shadow stacks on x86.
 */
.macro	_protection_note property
	.pushsection	.note.gnu.property, "a"
	.balign		8
	.long		4, 16, 5	/* the sizes of name and data; NT_GNU_PROPERTY_TYPE_0 */
	.asciz		"GNU"
	.long		\property, 4	/* and the size of its value */
	.long		3, 0		/* the value; padding */
	.popsection
.endm

#if defined(__aarch64__) && defined(__ELF__)
	_protection_note 0xc0000000	/* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#elif defined(__x86_64__) && defined(__ELF__)
	_protection_note 0xc0000002	/* GNU_PROPERTY_X86_FEATURE_1_AND */
#endif

.macro	_function_end	name
	.size		\name, . - \name
.endm

#define SYM_FUNC_START(name)	_function_start name
#define SYM_FUNC_START_LOCAL(name)	_function_start name, global=0
#define SYM_FUNC_END(name)	_function_end name
#define RET			ret

#endif /* NATIVE_LINUX_LINKAGE_H */
