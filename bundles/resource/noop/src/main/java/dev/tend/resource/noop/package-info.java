/** The {@code noop} kind. Depends on the API alone. */
@Capability(namespace = "tend.feature", name = "core")
@NullMarked
package dev.tend.resource.noop;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
