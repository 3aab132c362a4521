/**
 * Keeps a child's copy of a graph, its files and the plugins equal to the initiator's. It depends
 * on {@code protocol}.
 */
@NullMarked
package dev.tend.service.remote.transfer;

import org.jspecify.annotations.NullMarked;
