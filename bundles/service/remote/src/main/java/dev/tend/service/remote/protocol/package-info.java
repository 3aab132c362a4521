/** The messages between an initiator and a child. Both ends are always the same build. */
@NullMarked
package dev.tend.service.remote.protocol;

import org.jspecify.annotations.NullMarked;
