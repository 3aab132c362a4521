/**
 * The requests about the ledger, the World and the cluster that both the command line and the shell
 * carry out. Depends on {@code view} and {@code output}.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.control.command;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
