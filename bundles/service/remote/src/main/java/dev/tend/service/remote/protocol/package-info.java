/**
 * The messages and scripts that pass between an initiator and a child, which are always the same
 * build. It depends on no other package of this bundle.
 */
@NullMarked
package dev.tend.service.remote.protocol;

import org.jspecify.annotations.NullMarked;
