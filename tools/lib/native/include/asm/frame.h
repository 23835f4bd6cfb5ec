/* SPDX-License-Identifier: GPL-2.0-only */
/* Only a kernel that unwinds by frame pointers needs a frame around a call in assembly. */
#ifndef NATIVE_ASM_FRAME_H
#define NATIVE_ASM_FRAME_H

#define FRAME_BEGIN
#define FRAME_END

#endif /* NATIVE_ASM_FRAME_H */
