/**
 * The initiator's side: starts, follows and stops each host's child. It depends on {@code ssh},
 * {@code protocol} and {@code transfer}.
 */
@NullMarked
package dev.tend.service.remote.initiator;

import org.jspecify.annotations.NullMarked;
