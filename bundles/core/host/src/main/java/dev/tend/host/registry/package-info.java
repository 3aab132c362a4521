/** Which service serves each kind and GAPI, and the features that bring more of them. */
@NullMarked
package dev.tend.host.registry;

import org.jspecify.annotations.NullMarked;
