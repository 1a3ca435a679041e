# What the exporter gets wrong. These rules explain the sweep's findings, and `scan --to onnx`
# applies them to a user's graph. `lint` fails for a finding that no rule explains, a rule that no
# finding bears out, and a rule that is certain of a case that agrees.
#
# says        What goes wrong, in a sentence.
# page        Its page, which a rule for `differs` must have.
# outcomes    The findings that it can explain.
# when        Triggers for a node, as in docs/triggers.md. They see `arguments`, `passed`, `windows`,
#             and each input's `shape`, `rank` and `is_parameter`. `self.name` lists the words of the
#             node's name, and `self.takes_last_label` says that it reads the last layer's label.
#             With `needs-replay`, a fit is only possible.
# cases       The operator/case that it explains without a certain fit. A rule with only these
#             depends on data or types, and no scan reports it.
# of-outputs  True for the rule on the order of a graph's outputs.
rules:
  # Silent differences that a graph shows

  - page: onnx-outputs-reordered
    says: The file's outputs come in another order, or some are missing.
    outcomes: [differs, run-fails]
    of-outputs: true

  - page: onnx-two-layer-rnn-input-size
    says: Two layers get the wrong weights unless the input is as wide as the state.
    outcomes: [differs, load-fails, run-fails]
    when:
      operator: RNN
      arguments.num_layers: 2
      arguments.bidirectional: false
      inputs[0].shape[-1]: {not: {fact: arguments.state_size}}

  - page: onnx-box-nms-ignores-classes
    says: The exported `box_nms` lets a box suppress those of other classes.
    outcomes: differs
    when:
      operator: _contrib_box_nms
      arguments.id_index: {at-least: 0}
      arguments.force_suppress: false

  - page: onnx-box-nms-ignores-classes
    says: With more than `topk` valid boxes, the exported `box_nms` keeps some that MXNet drops.
    outcomes: differs
    when: {operator: _contrib_box_nms, arguments.topk: {above: 0}, needs-replay: true}
    cases: ["contrib.box_nms/batch,topk=3"]

  - page: onnx-batchnorm-fix-gamma
    says: "`fix_gamma` is ignored, so the result differs unless the saved `gamma` is all ones."
    outcomes: differs
    when: {operator: BatchNorm, arguments.fix_gamma: true, needs-replay: true}
    cases:
      - BatchNorm/images,fix_gamma=True
      - BatchNorm/8-channels,fix_gamma=True
      - BatchNorm/default-fix-gamma

  - page: onnx-prelu-slope-axis
    says: PReLU's slopes are applied along the last axis, and not to the channels.
    outcomes: [differs, run-fails]
    when:
      operator: LeakyReLU
      arguments.act_type: prelu
      inputs[0].rank: {above: 2}
      inputs[1].rank: 1
      inputs[1].shape[0]: {not: 1}

  - page: onnx-avg-pooling-ceil-mode
    says: A window that overhangs the input is divided by the whole kernel's size.
    outcomes: differs
    when:
      operator: Pooling
      arguments.pool_type: avg
      arguments.pooling_convention: full
      arguments.global_pool: false
      arguments.count_include_pad: {not: false}
      arguments.stride[*]: {above: 1}
      windows[*].remainder: {above: 0}

  - page: onnx-reversed-scalar
    says: The number and the array change places, as in `x - 1` for `1 - x`.
    outcomes: differs
    when:
      - {operator: _rminus_scalar, self.name: {not: {contains: _rminusscalar}}}
      - {operator: _rdiv_scalar, self.name: {not: {contains: _rdivscalar}}}
      - operator: [_rminus_scalar, _rdiv_scalar]
        inputs[0].is_parameter: true
        self.name[0]: {not: [_rminusscalar, _rdivscalar]}

  - page: onnx-argument-ignored
    says: "`exclude=True` is ignored, so the wrong axes are reduced."
    outcomes: differs
    when: {operator: [sum, mean, prod, max, min], arguments.exclude: true}

  - page: onnx-argument-ignored
    says: "`align_corners=False` is ignored."
    outcomes: differs
    when: {operator: _contrib_BilinearResize2D, arguments.align_corners: false}

  - page: onnx-argument-ignored
    says: "`multi_output` and `preserve_shape` are ignored, so the softmax spans the whole sample."
    outcomes: differs
    when:
      - {operator: SoftmaxOutput, arguments.multi_output: true, "inputs[0].rank": {above: 2}}
      - {operator: SoftmaxOutput, arguments.preserve_shape: true, "inputs[0].rank": {above: 2}}

  - page: onnx-argument-ignored
    says: "`eps` is ignored."
    outcomes: differs
    when: {operator: L2Normalization, arguments.mode: channel, arguments.eps: {above: 1e-6}}

  - page: onnx-default-differs
    says: Without `flatten` in the node, an input of more than two axes is not flattened.
    outcomes: [differs, run-fails]
    when:
      operator: FullyConnected
      passed: {not: {contains: flatten}}
      inputs[0].rank: {above: 2}

  - page: onnx-default-differs
    says: Without `knorm` in the node, it is exported as 1, where MXNet takes 2.
    outcomes: differs
    when: {operator: LRN, passed: {not: {contains: knorm}}}

  - page: onnx-output-shape-differs
    says: A result of one element has no axis, where MXNet gives it one.
    outcomes: differs
    when:
      - {operator: [argmax, argmin], arguments.axis: [0, -1], arguments.keepdims: false, "inputs[0].rank": 1}
      - {operator: dot, "inputs[0].rank": 1, "inputs[1].rank": 1}
    cases: [squeeze/one-element]

  - page: onnx-output-shape-differs
    says: "`sum` over all axes ignores `keepdims`."
    outcomes: differs
    when: {operator: sum, arguments.axis: [null, []], arguments.keepdims: true, "inputs[0].rank": {above: 1}}

  - page: onnx-output-shape-differs
    says: With more than two axes on the right, `dot` becomes a product of stacked matrices.
    outcomes: [differs, load-fails]
    when: {operator: dot, "inputs[1].rank": {above: 2}}

  - page: onnx-output-shape-differs
    says: "`arange_like` with `axis=-1` gives one element."
    outcomes: differs
    when: {operator: _contrib_arange_like, arguments.axis: -1}

  - page: onnx-output-shape-differs
    says: "`topk` with `k=0` gives nothing, where MXNet gives everything."
    outcomes: differs
    when: {operator: topk, arguments.k: {below: 1}}

  - page: softmaxoutput-unflattened-input
    says: On more than two axes, MXNet's inference takes the softmax over another axis than the file.
    outcomes: differs
    when:
      operator: SoftmaxOutput
      arguments.multi_output: false
      arguments.preserve_shape: false
      inputs[0].rank: {above: 2}
      needs-replay: true
    cases: [SoftmaxOutput/flattened-soft]

  - page: max-pooling-ceil-mode-empty-window
    says: Where the last window lies outside the input, MXNet gives -3.4e38 and the file does not.
    outcomes: differs
    when:
      - operator: Pooling
        arguments.pool_type: max
        arguments.pooling_convention: full
        arguments.global_pool: false
        arguments.pad[*]: {above: 0}
        windows[*].ceil_start: {at-least: 0}
      - operator: Pooling
        arguments.pool_type: max
        arguments.pooling_convention: full
        arguments.global_pool: false
        arguments.stride[*]: {above: {fact: "arguments.kernel[0]"}}
        windows[*].ceil_start: {at-least: 0}

  # Differences that depend on the data

  - page: onnx-edge-values-differ
    says: At this edge of the data, the ONNX operator has another rule than MXNet's.
    outcomes: [differs, run-fails]
    cases:
      - one_hot/outside
      - Embedding/past-the-end
      - softmax/lengths
      - SequenceReverse/no-steps
      - norm/huge
      - np.clip/large-integers

  - {page: relu-turns-nan-into-zero, outcomes: differs, cases: [gluon.nn.Activation/relu-nan],
     says: "The file keeps a NaN that MXNet turns into 0."}
  - {page: sort-nan-misorders, outcomes: differs, cases: [argsort/around-nan, topk/around-nan],
     says: "Around a NaN, the two sort differently."}
  - {page: integer-power-rounded, outcomes: differs, cases: [broadcast_power/large-integers],
     says: "MXNet rounds large integers."}
  - {page: clip-bounds-float32, outcomes: differs, cases: [clip/large-bound],
     says: "A large bound is rounded to float32."}
  - {page: mean-float16-uint8-overflow, outcomes: differs, cases: [mean/long-float16, mean/large-float16],
     says: "MXNet overflows in float16, and the file does not."}
  - {page: norm-too-small-long-arrays, outcomes: differs, cases: [norm/long-float16],
     says: "MXNet loses terms in float16, and the file does not."}
  - {page: norm-of-two-infinities-is-nan, outcomes: differs, cases: [norm/two-infinities],
     says: "MXNet gives NaN, and the file gives infinity."}
  - {page: roialign-ignored-region, outcomes: differs, cases: [contrib.ROIAlign/ignored],
     says: "With a negative batch index, MXNet damages another region."}

  # Failures

  - page: onnx-two-nodes-same-name
    says: ONNX Runtime 1.19.2 refuses the file, with "two nodes with same node name".
    outcomes: load-fails
    when: {operator: _contrib_box_decode}

  - page: onnx-softmaxoutput-index-error
    says: The exporter drops the last layer's label, and then stops with an `IndexError`.
    outcomes: export-fails
    when: {operator: SoftmaxOutput, self.takes_last_label: true}

  - page: onnx-rnn-not-implemented
    says: The export stops at more than two layers, or at two bidirectional ones.
    outcomes: export-fails
    when:
      - {operator: RNN, arguments.num_layers: {above: 2}}
      - {operator: RNN, arguments.num_layers: 2, arguments.bidirectional: true}

  - page: onnx-rnn-not-implemented
    says: The export stops at a bidirectional layer that is no LSTM.
    outcomes: export-fails
    when: {operator: RNN, arguments.bidirectional: true, arguments.mode: {not: lstm}, arguments.num_layers: 1}

  - page: onnx-rnn-not-implemented
    says: The export needs `state_outputs=True`, and stops at `projection_size` or sequence lengths.
    outcomes: export-fails
    when:
      - {operator: RNN, arguments.state_outputs: false}
      - {operator: RNN, arguments.use_sequence_length: true}
      - {operator: RNN, arguments.projection_size: {not: null}}

  - page: onnx-argument-not-supported
    says: The export stops at a `layout` other than NCHW or NCDHW, which Gluon's 1D layers have.
    outcomes: export-fails
    when: {operator: [Convolution, Pooling], passed: {contains: layout}, arguments.layout: {not: [NCHW, NCDHW]}}

  - page: onnx-argument-not-supported
    says: The export stops at this use of -2, -3 or -4 in a shape.
    outcomes: export-fails
    when:
      - {operator: Reshape, arguments.shape: {contains: -2}}
      - {operator: Reshape, arguments.shape: {contains: -3, not: [[-3, 0], [-3, -1], [0, 0, -3, -3]]}}
      - {operator: Reshape, "arguments.shape[*]": [-3, -4], arguments.reverse: true}
      - operator: Reshape
        arguments.shape[-1]: 0
        arguments.shape: &unlisted-split
          contains: -4
          not:
            - [0, -4, -1, 4, 0, 0]
            - [0, 0, -4, 2, 2, 0, 0]
            - [-4, 1, -1, 0, 0, 0]
            - [-4, 1, 1000, 0, 0]
            - [0, -4, 12, -1, 0]
            - [0, -4, 16, -1, 0]
      - operator: Reshape
        arguments.shape: *unlisted-split
        arguments.shape[*]: 0
        arguments.shape[-3]: {not: -4}
        needs-replay: true

  - page: onnx-argument-not-supported
    says: The export stops at adaptive pooling to any size but 1.
    outcomes: export-fails
    when: {operator: _contrib_AdaptiveAvgPooling2D, "arguments.output_size[*]": {above: 1}}

  - page: onnx-argument-not-supported
    says: The export stops at a resize that has no fixed size or pair of scales, or has a `mode`.
    outcomes: export-fails
    when:
      - {operator: _contrib_BilinearResize2D, arguments.mode: {not: size}}
      - {operator: _contrib_BilinearResize2D, passed: {not: {contains: height}}, arguments.scale_height: null}
      - {operator: _contrib_BilinearResize2D, passed: {not: {contains: height}}, arguments.scale_width: null}
      - {operator: _contrib_BilinearResize2D, passed: {not: {contains: width}}, arguments.scale_height: null}
      - {operator: _contrib_BilinearResize2D, passed: {not: {contains: width}}, arguments.scale_width: null}

  - page: onnx-argument-not-supported
    says: The converter does not support one of this node's arguments, and stops the export.
    outcomes: export-fails
    when:
      - {operator: BatchNorm, arguments.axis: {not: 1}}
      - {operator: [BatchNorm, LayerNorm], arguments.output_mean_var: true}
      - {operator: Crop, arguments.center_crop: true}
      - {operator: Deconvolution, passed: {contains: target_shape}}
      - {operator: Dropout, arguments.mode: always}
      - {operator: L2Normalization, arguments.mode: {not: channel}}
      - {operator: LeakyReLU, arguments.act_type: rrelu}
      - {operator: Pooling, arguments.pool_type: sum}
      - {operator: Pooling, arguments.pooling_convention: same}
      - {operator: SwapAxis, arguments.dim1: {below: 0}}
      - {operator: SwapAxis, arguments.dim2: {below: 0}}
      - {operator: UpSampling, arguments.num_args: {above: 1}}
      - {operator: UpSampling, arguments.sample_type: bilinear}
      - {operator: [_arange, _contrib_arange_like], arguments.repeat: {not: 1}}
      - {operator: _contrib_ROIAlign, arguments.aligned: true}
      - {operator: _contrib_ROIAlign, arguments.position_sensitive: true}
      - {operator: _contrib_box_nms, arguments.background_id: {not: -1}}
      - {operator: _contrib_box_nms, arguments.in_format: {not: {fact: arguments.out_format}}}
      - {operator: _linalg_gemm2, passed: {contains: axis}}
      - {operator: [argsort, topk], arguments.axis: null}
      - {operator: log_softmax, arguments.temperature: {not: null}}
      - {operator: repeat, arguments.repeats: 0}
      - {operator: reverse, arguments.axis.length: {above: 0}}
      - {operator: slice, "arguments.step[*]": {below: 0}}
      - {operator: topk, arguments.ret_typ: mask}

  - says: A 0 in the shape of `broadcast_to` is taken for a size, so the file does not run.
    outcomes: run-fails
    when: {operator: broadcast_to, arguments.shape: {contains: 0}}

  - says: With a negative axis other than -1, the file does not run.
    outcomes: run-fails
    when: {operator: LayerNorm, arguments.axis: {below: -1}}

  - says: The file does not load if the parts are not of one size.
    outcomes: load-fails
    cases: [np.array_split/uneven, np.array_split/too-many]

  - says: The file refuses a shape of another size, which MXNet lets through.
    outcomes: run-fails
    cases: [Reshape/other-size, Reshape/method-other-size]

  - says: The converter or the runtime fails for this type.
    outcomes: [export-fails, load-fails]
    cases:
      - Convolution/pointwise-float64
      - LayerNorm/long-first-float16
      - LayerNorm/long-float16
      - _equal_scalar/uint8-and-300
      - _greater_scalar/uint8-and-300
      - _lesser_scalar/uint8-and-300
      - _maximum_scalar/integers-and-fraction
      - _minimum_scalar/integers-and-fraction
      - arange/halves-float16
      - arange/large-integers
      - arange/long-float16
      - argmin/long-uint8
      - ceil/large-integers
      - floor/large-integers
      - gluon.nn.LayerNorm/long-float16
      - log_softmax/wider-result
      - mean/bright-uint8
      - np.maximum/fraction-int32
      - np.maximum/int32-fraction
      - np.minimum/fraction-int32
      - np.minimum/int32-fraction
      - one_hot/as-int32
      - random.uniform/float16
      - softmax/wider-result
