/** The {@code anchor} kind. Depends on the API alone. */
@Capability(namespace = "tend.feature", name = "puppet")
@NullMarked
package dev.tend.resource.anchor;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
