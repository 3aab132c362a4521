/**
 * The {@code pkg} kind: checks, transactions and undo, the same for every package tool. Depends on
 * the API, the kit and {@code tool}.
 */
@Capability(namespace = "tend.feature", name = "system")
@NullMarked
package dev.tend.resource.pkg;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Capability;
