/** {@code --remote}, against test hosts with real sshd. */
package dev.tend.itests.remote;
