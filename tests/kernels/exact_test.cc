// The fixed-point orbit against GMP's floats, and a compressed reference against its own orbit.

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "gtest/gtest.h"
#include "kernels/exact/fixed_orbit.h"
#include "kernels/exact/rational.h"
#include "kernels/exact/reference_builder.h"

namespace mandel {
namespace {

mpq_class ValueOf(const FixedOrbit::Part& part, const FixedOrbit& orbit) {
  return ScaleByPowerOfTwo(mpz_class(part.integer), orbit.exponent());
}

TEST(FixedOrbitTest, ErrsNoMoreThanAChangeInItsLastBitsOfCWould) {
  gmp_randclass random(gmp_randinit_default);
  // On both sides of each way to multiply. Orbits near these grow fast, slowly, or pass near 0.
  for (const int bits : {100, 232, 233, 1400, 1500, 7000}) {
    for (const auto& [re, im] : {std::pair(0.0, 1.0), {-1.9, 0.0}, {-1.401155, 0.0}, {-2.0, 0.0}}) {
      const auto near = [&](double x) -> mpq_class {
        return x + ScaleByPowerOfTwo(mpz_class(random.get_z_bits(40)), -bits);
      };
      const mpq_class c_re = near(re), c_im = near(im);
      FixedOrbit orbit(bits, c_re, c_im);
      mpf_class x(0, 2 * bits + 128), y = x;
      while (orbit.steps() < 3000 && orbit.z().exponent < 2 && orbit.by_z1().exponent < bits - 60) {
        orbit.Step();
        const mpf_class next_x = x * x - y * y + mpf_class(c_re, x.get_prec());
        y = 2 * x * y + mpf_class(c_im, x.get_prec());
        x = next_x;
        if (orbit.steps() % 7 != 0) continue;
        const mpq_class error = abs(ValueOf(orbit.re(), orbit) - mpq_class(x)) + abs(ValueOf(orbit.im(), orbit) - mpq_class(y));
        const int allowed = std::max(orbit.by_z1().exponent, 0) - bits + 14;
        ASSERT_TRUE(error <= ScaleByPowerOfTwo(1, allowed)) << bits << " " << re << " " << orbit.steps();
        ASSERT_NEAR(ToDoubles(orbit.z()).re, x.get_d(), 1e-15);
      }
      EXPECT_GT(orbit.steps(), 15U);
    }
  }
}

TEST(ReferenceTest, LongOrbitIsSmallAndReadsBackCloselyFromAnyPlace) {
  // A chaotic orbit that lingers in the ghost of a cycle of period 3.
  const ReferenceSpec spec = {.re = "-1bffffff/10000000", .im = "0", .bits = 1100, .radius_exponent = -1024, .limit = kWholeSteps + 300'000};
  const Reference reference = BuildReference(spec);
  const ReferenceView view = reference.view();
  ASSERT_GT(view.length, kWholeSteps + 100'000);
  EXPECT_LT(reference.waypoints.size(), (view.length - kWholeSteps) / 10);
  FixedOrbit exact(spec.bits, mpq_class(spec.re, 16), 0);
  OrbitReader reader(view, 0);
  std::mt19937 random(1);
  while (exact.steps() < view.length) {
    exact.Step();
    reader.Advance();
    const double z = ToDoubles(exact.z()).re;
    ASSERT_NEAR(reader.z().re, z, 0x1p-44 * std::abs(z)) << exact.steps();
    ASSERT_NEAR(reader.margin(), 4 - z * z, 0x1p-40);
    if (random() % 20 != 0) continue;
    ASSERT_EQ(OrbitReader(view, exact.steps()).z().re, reader.z().re);
  }
}

}  // namespace
}  // namespace mandel
