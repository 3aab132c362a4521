/** The {@code sysctl} kind. Depends on the API and the shared parts. */
@NullMarked
package dev.tend.resource.sysctl;

import org.jspecify.annotations.NullMarked;
