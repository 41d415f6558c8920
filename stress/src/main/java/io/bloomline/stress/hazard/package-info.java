/** One jcstress test for each race. The same test runs on real filters and on their broken twins. */
package io.bloomline.stress.hazard;
