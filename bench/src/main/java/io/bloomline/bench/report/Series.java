package io.bloomline.bench.report;

import io.bloomline.bench.library.Library;
import io.bloomline.bench.plan.Matrix;
import io.bloomline.bench.plan.Op;
import io.bloomline.bench.plan.Setup;
import java.util.ArrayList;
import java.util.List;

/** One library's way of calling, as a chart shows it. */
record Series(String label, String colour, int jdk, Library library, boolean inBatches) {
    /** Bloomline is blue, and the native reference grey. */
    static List<Series> all(Matrix matrix) {
        int jdk = matrix.oldJdk();
        List<Series> all = new ArrayList<>();
        if (matrix.newJdk() != jdk) {
            all.add(new Series(
                    "Bloomline batch, JDK " + matrix.newJdk(), "#08306b", matrix.newJdk(), Library.BLOOMLINE, true));
        }
        all.add(new Series("Bloomline batch", "#1a63c9", jdk, Library.BLOOMLINE, true));
        all.add(new Series("Bloomline", "#5aa7f0", jdk, Library.BLOOMLINE, false));
        List<String> colours = List.of("#c9302c", "#e8850c", "#8c564b", "#8e5fbf", "#2e9147", "#b3a214", "#d96bb5");
        for (int i = 0; i < colours.size(); i++) {
            Library peer = Library.PEERS.get(i);
            all.add(new Series(peer.label(), colours.get(i), jdk, peer, false));
        }
        all.add(new Series("Boost.Bloom, C++", "#8c959f", jdk, Library.BOOST_MULTIBLOCK, true));
        return all;
    }

    boolean isNative() {
        return Library.NATIVE.contains(library);
    }

    /** Boost.Bloom's batches are the slower way in a small filter, so it gets the better of the two. */
    double nanos(Results results, long keys, boolean adding) {
        Setup setup = Setup.of(jdk, library, keys);
        double single = results.nanos(setup.cell(adding ? Op.ADD : Op.LOOKUP));
        double batch = results.nanos(setup.cell(adding ? Op.ADD_BATCH : Op.LOOKUP_BATCH));
        return isNative() ? Math.min(single, batch) : inBatches ? batch : single;
    }
}
