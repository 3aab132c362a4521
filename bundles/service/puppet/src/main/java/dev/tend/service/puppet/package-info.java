/**
 * Stock Puppet as a process that answers requests. It is for Tend's own bundles, and sees the API
 * alone.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.service.puppet;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
