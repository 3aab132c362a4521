/**
 * The services that the features shell, remote, metrics and web offer to the command line. Depends
 * on {@code view} and {@code output}.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.control.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
