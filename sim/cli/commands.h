// One function for each command. `argv[0]` is the command's name, and the result is the exit status.
#pragma once

enum { EXIT_OK = 0, EXIT_KERNEL_FAULT = 1, EXIT_BAD_INPUT = 2 };

int command_run(int argc, char **argv);
int command_list(int argc, char **argv);
int command_new(int argc, char **argv);
int command_sweep(int argc, char **argv);
int command_tune(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_test(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_view(int argc, char **argv);
int command_chip(int argc, char **argv);
int command_accuracy(int argc, char **argv);
int command_calibrate(int argc, char **argv);
int command_exec(int argc, char **argv);
