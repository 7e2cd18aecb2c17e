"""The arguments with which each optimiser and scheduler is compared with Python's."""

# Each also runs with its defaults.
OPTIMISERS = {
    "SGD": [
        dict(lr=0.02, momentum=0.9, dampening=0.1, weight_decay=0.01, maximize=True),
        dict(lr=0.02, momentum=0.8, nesterov=True),
    ],
    "Adam": [
        dict(lr=0.01, betas=(0.8, 0.95), eps=1e-5, weight_decay=0.1, amsgrad=True, maximize=True),
        dict(weight_decay=0.1, decoupled_weight_decay=True),
    ],
    "AdamW": [
        dict(lr=0.01, betas=(0.4, 0.9), eps=1e-6, weight_decay=0.3, amsgrad=True, maximize=True),
    ],
    "RMSprop": [
        dict(lr=0.03, alpha=0.9, eps=1e-4, weight_decay=0.1, momentum=0.7, centered=True),
        dict(maximize=True),
    ],
    "Adagrad": [
        dict(
            lr=0.1,
            lr_decay=0.01,
            weight_decay=0.1,
            initial_accumulator_value=0.2,
            eps=1e-6,
            maximize=True,
        ),
    ],
    "Adadelta": [dict(lr=0.5, rho=0.8, eps=1e-4, weight_decay=0.1, maximize=True)],
    "Adamax": [dict(lr=0.01, betas=(0.7, 0.9), eps=1e-5, weight_decay=0.1, maximize=True)],
    "NAdam": [
        dict(lr=0.01, betas=(0.95, 0.99), eps=1e-5, weight_decay=0.1, momentum_decay=0.02),
        dict(weight_decay=0.1, decoupled_weight_decay=True, maximize=True),
    ],
    "RAdam": [
        dict(lr=0.01, betas=(0.8, 0.9), eps=1e-5, weight_decay=0.1, maximize=True),
        dict(weight_decay=0.1, decoupled_weight_decay=True),
    ],
    "SparseAdam": [dict(lr=0.01, betas=(0.8, 0.9), eps=1e-5, maximize=True)],
    "ASGD": [dict(lr=0.03, lambd=0.01, alpha=0.6, t0=20.0, weight_decay=0.1, maximize=True)],
    "Rprop": [dict(lr=0.02, etas=(0.4, 1.3), step_sizes=(1e-3, 0.5), maximize=True)],
    "Adafactor": [
        dict(lr=0.2, beta2_decay=-0.6, eps=(1e-4, 0.01), d=1.1, weight_decay=0.1, maximize=True),
    ],
    "Muon": [
        dict(
            lr=0.02,
            weight_decay=0.2,
            momentum=0.8,
            nesterov=False,
            ns_coefficients=(2.0, -1.5, 0.5),
            eps=1e-5,
            ns_steps=3,
            adjust_lr_fn="match_rms_adamw",
        ),
    ],
}

# Its steps need a callback, so they are taken in tests/shim/test_optim.py.
LBFGS = [
    dict(),
    dict(lr=0.3, max_iter=3, max_eval=9, history_size=2, tolerance_grad=1e-9, maximize=True),
    dict(max_iter=4, tolerance_change=1e-12, line_search_fn="strong_wolfe"),
    dict(lr=0.01, max_iter=2, max_eval=12, history_size=3, line_search_fn="strong_wolfe"),
    dict(lr=30.0, max_iter=2, max_eval=12, line_search_fn="strong_wolfe"),
]

# The first case of each has only the required arguments. In `schedulers`, a pair stands for one.
SCHEDULERS = {
    "StepLR": [dict(step_size=30), dict(step_size=7, gamma=0.8)],
    "MultiStepLR": [dict(milestones=[30, 80]), dict(milestones=[0, 9, 9, 60], gamma=0.7)],
    "ExponentialLR": [dict(gamma=0.97)],
    "ConstantLR": [dict(), dict(factor=0.7, total_iters=60)],
    "LinearLR": [dict(), dict(start_factor=0.9, end_factor=0.2, total_iters=70)],
    "PolynomialLR": [dict(), dict(total_iters=120, power=1.7)],
    "CosineAnnealingLR": [dict(T_max=130), dict(T_max=17, eta_min=0.001)],
    "CosineAnnealingWarmRestarts": [dict(T_0=13), dict(T_0=5, T_mult=2, eta_min=0.001)],
    "CyclicLR": [
        dict(base_lr=0.01, max_lr=0.2),
        dict(
            base_lr=[0.01, 0.02],
            max_lr=[0.2, 0.3],
            step_size_up=7,
            step_size_down=12,
            mode="triangular2",
            base_momentum=[0.5, 0.6],
            max_momentum=0.95,
        ),
        dict(
            base_lr=0.01,
            max_lr=0.2,
            step_size_up=9,
            mode="exp_range",
            gamma=0.99,
            cycle_momentum=False,
        ),
    ],
    "OneCycleLR": [
        dict(max_lr=0.3, total_steps=110),
        dict(
            max_lr=[0.3, 0.1],
            epochs=7,
            steps_per_epoch=15,
            pct_start=0.25,
            anneal_strategy="linear",
            base_momentum=0.7,
            max_momentum=[0.9, 0.8],
            div_factor=10.0,
            final_div_factor=50.0,
            three_phase=True,
        ),
    ],
    "ReduceLROnPlateau": [
        dict(),
        dict(mode="max", factor=0.7, patience=2, threshold=0.1, cooldown=3, min_lr=[0.001, 0.02]),
        dict(factor=0.5, patience=1, threshold=0.2, threshold_mode="abs", min_lr=1e-6, eps=1e-4),
    ],
    "SequentialLR": [
        dict(
            schedulers=[
                ("LinearLR", dict(start_factor=0.1, total_iters=10)),
                ("CosineAnnealingLR", dict(T_max=40, eta_min=0.003)),
                ("ConstantLR", dict(factor=0.3, total_iters=4)),
                ("StepLR", dict(step_size=4)),
                ("CosineAnnealingWarmRestarts", dict(T_0=4)),
                ("ExponentialLR", dict(gamma=0.9)),
            ],
            milestones=[10, 40, 55, 70, 90],
        ),
    ],
    "ChainedScheduler": [
        dict(schedulers=[("ConstantLR", dict(total_iters=60)), ("ExponentialLR", dict(gamma=0.9))]),
    ],
}

# These take a callback, so they are run only in tests/shim/test_schedulers.py.
SCHEDULERS_WITH_CALLBACKS = {
    "LambdaLR": [dict(lr_lambda=lambda epoch: 1 / (2 + epoch) ** 0.5)],
    "MultiplicativeLR": [dict(lr_lambda=lambda epoch: 0.9 + epoch % 3 / 17)],
    "CyclicLR": [
        dict(
            base_lr=0.01, max_lr=0.2, step_size_up=6, scale_fn=lambda x: 1 / (1 + x), scale_mode=by
        )
        for by in ("cycle", "iterations")
    ],
}


def make_scheduler(make, name, optimiser, arguments):
    """`make(name, **arguments)` constructs one class, on either side."""
    if "schedulers" in arguments:
        children = [make_scheduler(make, n, optimiser, a) for n, a in arguments["schedulers"]]
        arguments = arguments | {"schedulers": children}
    return make(name, optimizer=optimiser, **arguments)


def metric_at(step):
    """A loss that falls, with setbacks, and then levels off."""
    return 1 + max(0, 40 - step) / 10 + step % 7 / 5
