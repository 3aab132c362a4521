/**
 * Safe access to the machine for kinds and GAPIs: files, processes, accounts and watches. Start at
 * {@link dev.tend.api.machine.Machine}.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api.machine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
