/**
 * Stock Puppet as a process that answers requests. Only Puppet's kind and GAPI may use it. Depends
 * on the API and the kit.
 */
@Export(attribute = "x-friends:='dev.tend.gapi.puppet,dev.tend.resource.puppet'")
@Version("0.1.0")
@NullMarked
package dev.tend.service.puppet;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
