// The operations, as the host step and the kernel number them.
#ifndef ELEMENTWISE_OPERATION_H
#define ELEMENTWISE_OPERATION_H

#define OPERATION_NAMES "add|sub|mul|relu|exp|gelu"
enum { OP_ADD, OP_SUB, OP_MUL, OP_RELU, OP_EXP, OP_GELU };
#define IS_BINARY(op) ((op) <= OP_MUL)

#endif
