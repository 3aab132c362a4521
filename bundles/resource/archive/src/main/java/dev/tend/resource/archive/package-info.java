/** The {@code archive} kind. */
@Capability(namespace = "tend.feature", name = "archive")
@NullMarked
package dev.tend.resource.archive;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
