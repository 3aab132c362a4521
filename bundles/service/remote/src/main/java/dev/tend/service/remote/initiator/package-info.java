/** The initiator's end: which host does what, and when all of them are done. */
@NullMarked
package dev.tend.service.remote.initiator;

import org.jspecify.annotations.NullMarked;
