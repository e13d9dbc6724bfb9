/* A program to probe. It prints nothing, so all that the demo shows comes from the probes. */
struct customer {
	const char *name;
	int discount_percent;
};

struct order {
	struct customer *customer;
	int quantity;
	int unit_cents;
};

int price(const struct order *order);

__attribute__((noinline)) int price(const struct order *order)
{
	int gross = order->quantity * order->unit_cents;
	int discount = gross * order->customer->discount_percent / 100;

	return gross - discount;
}

int main(void)
{
	struct customer bakery = {"bakery", 10}, school = {"school", 25};
	struct order orders[] = {{&bakery, 3, 200}, {&school, 40, 150}};

	return price(&orders[0]) + price(&orders[1]) == 5040 ? 0 : 1;
}
