/** The {@code group} kind. */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.group;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
