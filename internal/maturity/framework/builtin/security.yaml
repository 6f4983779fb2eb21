# Headwater's own framework. It is no standard, and its levels are no certification.
# To adapt it, give it another name and load it with `headwater maturity load FILE`.
name: security
title:
  en: Data security
  zh: 数据安全
description:
  en: >-
    How well a team protects its data, from collection to disposal. This framework is Headwater's own. It is no
    standard, its levels are no certification, and they do not show that any law is kept.
  zh: 衡量团队从采集到销毁对数据的保护程度。本框架由 Headwater 自行编写，不是标准，其等级不构成认证，也不代表符合任何法律。

levels:
  - title:
      en: Ad hoc
      zh: 随意
    description:
      en: Protection depends on who happens to take care. Every team starts here.
      zh: 防护取决于是否恰好有人上心。每个团队都从这里起步。
  - title:
      en: Aware
      zh: 知情
    description:
      en: The team knows where its sensitive data is, and has closed the obvious ways to it.
      zh: 团队知道敏感数据在哪里，并已堵住明显的缺口。
  - title:
      en: Controlled
      zh: 受控
    description:
      en: Each way to sensitive data has a rule, an approver and a record.
      zh: 通向敏感数据的每条途径都有规则、审批人和记录。
  - title:
      en: Verified
      zh: 已验证
    description:
      en: The team tests that its safeguards work, and soon notices when one does not.
      zh: 团队会检验防护是否有效，失效时能很快发现。
  - title:
      en: Adaptive
      zh: 自适应
    description:
      en: Safeguards apply by themselves, and change with what the team learns.
      zh: 防护自动生效，并随团队的经验不断调整。

domains:
  - key: accountability
    title:
      en: Accountability
      zh: 责任与制度
    controls:
      - key: GOV-1
        level: 2
        title:
          en: Sensitive data has an owner
          zh: 敏感数据有负责人
        guidance: Have a steward assign an owner to each sensitive dataset, or add a rule for its database.
        measure: sensitive-owned
        atLeast: 90%
      - key: GOV-2
        level: 2
        title:
          en: One person answers for the team's data security
          zh: 有专人负责团队的数据安全
        guidance: >-
          Name that person and a deputy where the team and its neighbours can see it, with what they may decide alone.
      - key: GOV-3
        level: 3
        title:
          en: Rules for handling each security level are written down
          zh: 各密级的处理规则已成文
        guidance: >-
          For each level, say where such data may be stored, who may see it, and how it may be sent. Link the page,
          with the date of its last review.
      - key: GOV-4
        level: 3
        title:
          en: Everybody with access has been trained
          zh: 有权限的人员均已受训
        guidance: >-
          Teach those rules before a person first gets access, and again each year. Show the list of attendance beside
          the list of members.
      - key: GOV-5
        level: 4
        title:
          en: Sensitive data has a steward
          zh: 敏感数据有数据管家
        guidance: >-
          Assign the role STEWARD to somebody who checks the labels and the access, and who is best not the one who
          runs the pipeline.
        measure: sensitive-steward
        atLeast: 90%
      - key: GOV-6
        level: 4
        title:
          en: Risks and exceptions are listed, and each has an end
          zh: 风险与例外有清单且有期限
        guidance: >-
          Keep one list of known weaknesses and granted exceptions, each with an owner and a date. Show that none is
          past its date.
      - key: GOV-7
        level: 5
        title:
          en: Outsiders examine the team's safeguards
          zh: 由团队之外的人检查防护措施
        guidance: >-
          Once a year, have people from outside the team test a sample of these controls. Link their findings, and
          what became of each.

  - key: classification
    title:
      en: Inventory and classification
      zh: 盘点与分类分级
    controls:
      - key: CLS-1
        level: 2
        title:
          en: The stores that hold data are in the catalog
          zh: 存放数据的系统已进入数据目录
        guidance: Collect every source that the team writes to. What the catalog has not seen, it cannot label.
        measure: reported
        atLeast: 80%
      - key: CLS-2
        level: 2
        title:
          en: Half of the stored data is classified
          zh: 半数存量数据已分类
        guidance: >-
          Install the starter classifications, and confirm what they detect. Label a harmless table as public or
          internal, to show that somebody has looked.
        measure: classified
        atLeast: 50%
      - key: CLS-3
        level: 3
        title:
          en: Nearly all stored data is classified
          zh: 几乎所有存量数据已分类
        guidance: Label columns where data enters, and let lineage carry the labels downstream.
        measure: classified
        atLeast: 90%
      - key: CLS-4
        level: 3
        title:
          en: Detections are reviewed
          zh: 自动识别的结果经过复核
        guidance: Confirm or reject each detection. Where one rule is often wrong, narrow its pattern.
        measure: detections-reviewed
        atLeast: 90%
      - key: CLS-5
        level: 3
        title:
          en: Sensitive data says what it is
          zh: 敏感数据有说明
        guidance: >-
          Describe each sensitive dataset, with whom it is about, so that an approver can judge a request for it.
        measure: sensitive-described
        atLeast: 90%
      - key: CLS-6
        level: 4
        title:
          en: Contents are sampled, and not only names
          zh: 不只看字段名，还抽样检查内容
        guidance: >-
          Schedule sampling for each source at least monthly, to find phone numbers and the like in columns whose
          names hide them. Name the schedules.
        measure: sampled
        atLeast: 80%
        validDays: 180
      - key: CLS-7
        level: 4
        title:
          en: No copy escapes its labels
          zh: 副本不会丢失分类
        guidance: Settle each edge that needs review. Its column lineage is incomplete, so label its output yourself.
        measure: copies-reviewed
        atMost: 0
      - key: CLS-8
        level: 5
        title:
          en: New tables are classified before they hold data
          zh: 新表在写入数据前完成分类
        guidance: >-
          Require a classification in the standards of each layer, and run headwater check on migrations. Link a
          change that was held back for it.

  - key: collection
    title:
      en: Collection
      zh: 数据采集
    controls:
      - key: COL-1
        level: 2
        title:
          en: Each intake of personal data has a stated purpose
          zh: 每项个人数据采集都有明确目的
        guidance: >-
          List the forms, trackers, imports and feeds through which personal data reaches the team, each with what it
          is needed for.
      - key: COL-2
        level: 3
        title:
          en: The right to collect is recorded
          zh: 采集依据有记录
        guidance: >-
          For each intake, record the consent, contract or duty that it rests on, and who confirmed that. Link the
          notice that people were shown.
      - key: COL-3
        level: 3
        title:
          en: Only the fields that are needed are taken in
          zh: 只采集必要的字段
        guidance: >-
          Have intake jobs name their columns, and not copy whole tables. Show the last review, and the fields that it
          dropped.
      - key: COL-4
        level: 3
        title:
          en: Senders prove who they are
          zh: 数据发送方经过身份验证
        guidance: >-
          Give each sender its own credential, and refuse what comes without one. Show the configuration, and a
          refused attempt.
      - key: COL-5
        level: 4
        title:
          en: A withdrawal of consent reaches every copy
          zh: 撤回同意能传达到每个副本
        guidance: >-
          Follow one withdrawal from the intake through the lineage to the last dataset that uses it. Record how long
          it took.
      - key: COL-6
        level: 5
        title:
          en: New intakes are reviewed at design time
          zh: 新的采集在设计阶段接受评审
        guidance: >-
          Make a short review of purpose, fields and retention a step that no new intake can skip. Link the latest,
          and one that changed a design.

  - key: identity
    title:
      en: Identity
      zh: 身份管理
    controls:
      - key: IDN-1
        level: 2
        title:
          en: People use their own accounts
          zh: 人员使用各自的账号
        guidance: >-
          Give each person their own account in every store with sensitive data, and lock the shared ones. Show the
          list of accounts with their holders.
      - key: IDN-2
        level: 2
        title:
          en: Leavers lose their accounts
          zh: 离职人员的账号被停用
        guidance: Disable a leaver's accounts and tokens by their last day. For the latest leavers, show both dates.
        validDays: 180
      - key: IDN-3
        level: 3
        title:
          en: Sign-in takes a second factor
          zh: 登录需要第二重验证
        guidance: >-
          Put the consoles, gateways and BI tools that reach sensitive data behind single sign-on with a second
          factor. Show the provider's policy.
      - key: IDN-4
        level: 3
        title:
          en: Each program has its own account and a keeper
          zh: 每个程序有独立账号和保管人
        guidance: >-
          Give every pipeline and service an account that no person signs in with. List them, each with who answers
          for it.
      - key: IDN-5
        level: 3
        title:
          en: Owners can act in the catalog
          zh: 负责人能在数据目录中履职
        guidance: >-
          Have an admin tie the users of the team's members to their owners, so that requests reach somebody who can
          decide. An ownership rule counts only if it gives rights. Say who decides.
        measure: owner-answers
        atLeast: 90%
        validDays: 180
      - key: IDN-6
        level: 4
        title:
          en: Reads of sensitive data have a name on them
          zh: 敏感数据的读取能对应到账号
        guidance: >-
          Collect query logs in a form that names the account. Counters of statements alone do not say who read.
        measure: readers-named
        atLeast: 95%
      - key: IDN-7
        level: 5
        title:
          en: Credentials are short-lived
          zh: 凭据有效期很短
        guidance: >-
          Issue database credentials on demand, for hours and not months. Show the issuer's settings, and the few
          fixed passwords that remain.

  - key: access
    title:
      en: Access
      zh: 访问控制
    controls:
      - key: ACC-1
        level: 2
        title:
          en: The catalog does not show sensitive rows to everyone
          zh: 数据目录不向所有人展示敏感数据
        guidance: Take the audience EVERYONE off each sensitive dataset. Whoever needs its rows can ask for access.
        measure: rows-closed
        atMost: 0
      - key: ACC-2
        level: 2
        title:
          en: A new account can read nothing
          zh: 新账号默认没有读取权限
        guidance: Revoke what PUBLIC and default roles may read. Show what a freshly made account is refused.
      - key: ACC-3
        level: 3
        title:
          en: Access is asked for, and approved by another
          zh: 访问须经申请并由他人审批
        guidance: >-
          Send all requests through the catalog or one other recorded way, with a reason and an end. Show the access
          policy of each sensitive level.
      - key: ACC-4
        level: 3
        title:
          en: Existing grants are known
          zh: 现有授权清晰可查
        guidance: >-
          Give each source a connection for grants, so that the catalog lists who can read what. Name the sources, and
          say how you list the grants of those that it cannot, such as Hive or a bucket.
        measure: grants-listed
        atLeast: 90%
        validDays: 180
      - key: ACC-5
        level: 3
        title:
          en: Administrators' rights are kept apart
          zh: 管理员权限单独管理
        guidance: Keep superusers few, and use them for no daily work or pipeline. List them, each with its reason.
      - key: ACC-6
        level: 4
        title:
          en: Grants match approvals
          zh: 授权与审批一致
        guidance: >-
          Revoke each grant that no request covers, or have it asked for, a pipeline's too. Say when you last went
          through the list.
        measure: grants-approved
        atLeast: 95%
        validDays: 90
      - key: ACC-7
        level: 4
        title:
          en: Access ends when it should
          zh: 权限按期收回
        guidance: >-
          Mend each revocation that has failed, and apply those that wait for a person. Say who watches for them.
        measure: access-ends
        atMost: 0
        validDays: 90
      - key: ACC-8
        level: 4
        title:
          en: Owners review who has access
          zh: 负责人定期复核访问权限
        guidance: >-
          Twice a year, have each owner go through the readers of their sensitive data, beside the query history. Show
          what was taken away.
        validDays: 180
      - key: ACC-9
        level: 5
        title:
          en: Emergency access is brief, and examined afterwards
          zh: 紧急访问短时有效且事后审查
        guidance: >-
          Provide a way in for emergencies that ends by itself within hours and tells a second person. Link the review
          of its last use or drill.

  - key: masking
    title:
      en: Masking and use
      zh: 脱敏与使用
    controls:
      - key: MSK-1
        level: 2
        title:
          en: Most sensitive data has a masking policy
          zh: 大多数敏感数据有脱敏策略
        guidance: >-
          Set a policy for each sensitive classification, or for its level. Without one the catalog redacts, but
          nobody has decided what readers need.
        measure: masked
        atLeast: 60%
      - key: MSK-2
        level: 2
        title:
          en: Tests and development use no real sensitive data
          zh: 测试与开发不使用真实敏感数据
        guidance: >-
          Fill those systems with masked copies or made-up rows. Say how each is filled, and when you last looked for
          strays.
      - key: MSK-3
        level: 3
        title:
          en: All sensitive data has a masking policy
          zh: 所有敏感数据都有脱敏策略
        guidance: Give the remaining classifications a policy, and replace CLEAR on any that is sensitive.
        measure: masked
        atMost: 0
      - key: MSK-4
        level: 3
        title:
          en: Logs and error messages hold no sensitive values
          zh: 日志和报错不含敏感值
        guidance: >-
          Keep values out of what jobs log, failed rows and SQL parameters too. Show a search of recent logs for the
          patterns of your classifications.
      - key: MSK-5
        level: 3
        title:
          en: Dashboards show no more than their audience may see
          zh: 看板只展示受众有权查看的内容
        guidance: >-
          List the dashboards downstream of sensitive columns, with who can open each. Mask or sum up what those
          people have no access to.
      - key: MSK-6
        level: 4
        title:
          en: There is a masked form to work with
          zh: 提供可供使用的脱敏版本
        guidance: >-
          Make a masked view or copy of the sensitive tables, so that most work needs no access to the clear values.
        measure: masked-output
        atLeast: 50%
      - key: MSK-7
        level: 4
        title:
          en: Masked data is tested for singling out
          zh: 检验脱敏数据能否被重新识别
        guidance: >-
          Count how many rows are alone in their mix of the columns that stay, such as region, year of birth and sex.
          Record the count, and what you coarsened.
      - key: MSK-8
        level: 5
        title:
          en: Clear values are read less and less
          zh: 明文读取持续减少
        guidance: >-
          Each quarter, count the accounts that read sensitive columns in the clear, and move some to masked forms.
          Show the counts for a year.

  - key: storage
    title:
      en: Storage and keys
      zh: 存储与密钥
    controls:
      - key: STO-1
        level: 2
        title:
          en: Stored data is encrypted
          zh: 存储的数据已加密
        guidance: >-
          Turn on encryption for each disk, bucket and backup with sensitive data. Show the setting for each store.
      - key: STO-2
        level: 2
        title:
          en: Secrets are kept out of code
          zh: 代码中不含密钥
        guidance: >-
          Keep passwords and keys in a secret store, and scan the repositories with their history. Show the last scan,
          and that its finds were changed.
      - key: STO-3
        level: 2
        title:
          en: Data that cannot be rebuilt is backed up
          zh: 无法重建的数据有备份
        guidance: >-
          Use lineage to find the datasets that have no input, and back those up. List them, with how often and for
          how long.
      - key: STO-4
        level: 3
        title:
          en: Stores are patched
          zh: 存储系统及时修补
        guidance: >-
          Run versions that still get security fixes, and set a time within which a severe one is applied. Show the
          versions, and the last such fix.
        validDays: 180
      - key: STO-5
        level: 3
        title:
          en: Keys are kept apart from data, and changed
          zh: 密钥与数据分开保管并定期更换
        guidance: >-
          See that whoever can copy a store cannot also read its keys. Show who can use each key, and when it was last
          changed.
      - key: STO-6
        level: 4
        title:
          en: Restoring is rehearsed
          zh: 定期演练恢复
        guidance: >-
          Restore a backup into an empty system, and run the quality rules on it. Record how long it took, and how
          much was lost.
        validDays: 180
      - key: STO-7
        level: 5
        title:
          en: A backup survives a stolen admin account
          zh: 管理员账号失窃时备份仍然安全
        guidance: >-
          Keep one copy that no account of the live system can change or delete. Show a refused attempt to delete it.

  - key: movement
    title:
      en: Movement
      zh: 数据流转
    controls:
      - key: MOV-1
        level: 2
        title:
          en: Connections are encrypted
          zh: 连接已加密
        guidance: >-
          Have each store refuse connections without TLS, and each client check the certificate. Show both settings.
      - key: MOV-2
        level: 2
        title:
          en: Stores cannot be reached from the internet
          zh: 存储系统不暴露于互联网
        guidance: >-
          Allow only the networks that need a store, and block public access to buckets. Show the rules, and a check
          from outside.
      - key: MOV-3
        level: 3
        title:
          en: The flows of sensitive data are known
          zh: 敏感数据的流向清晰
        guidance: >-
          Send lineage from each job that fills or reads a sensitive dataset. Add an edge yourself for what no tool
          reports.
        measure: sensitive-linked
        atLeast: 80%
      - key: MOV-4
        level: 3
        title:
          en: Files with sensitive data take approved ways
          zh: 含敏感数据的文件只走批准的渠道
        guidance: >-
          Name the ways in which an extract may travel, and how long it may lie there. Show that mail and chat are not
          among them, and how people are told.
      - key: MOV-5
        level: 4
        title:
          en: No unread SQL touches sensitive data
          zh: 没有无法解析的 SQL 涉及敏感数据
        guidance: >-
          Mend each statement that names sensitive data and could not be analysed. It may copy that data where no
          label follows.
        measure: sensitive-sql-understood
        atMost: 0
      - key: MOV-6
        level: 5
        title:
          en: A new flow of sensitive data is noticed at once
          zh: 新的敏感数据流向能被立即发现
        guidance: >-
          Send the change feed's events on labels and lineage to somebody who checks them. Show one, and what
          followed.

  - key: sharing
    title:
      en: Sharing and suppliers
      zh: 共享与供应商
    controls:
      - key: SHA-1
        level: 2
        title:
          en: Outside recipients are listed
          zh: 外部接收方有清单
        guidance: >-
          List each company and hosted tool that gets the team's data, with the datasets, the purpose and a contact.
      - key: SHA-2
        level: 3
        title:
          en: Terms are agreed before data leaves
          zh: 数据提供前先约定条款
        guidance: >-
          Agree in writing on purpose, safeguards, passing on, notice of a breach, and deletion. Link the agreement
          for each recipient.
      - key: SHA-3
        level: 3
        title:
          en: Each release is approved, and cut to its purpose
          zh: 每次对外提供都经审批并限于所需
        guidance: >-
          Have the owner approve the columns and rows of each release, masked wherever that serves. Show the latest
          approvals.
      - key: SHA-4
        level: 3
        title:
          en: The countries that data goes to are known
          zh: 清楚数据流向哪些国家和地区
        guidance: >-
          Record where each recipient stores the data and from where it is read, and who confirmed that this is
          allowed.
      - key: SHA-5
        level: 4
        title:
          en: Recipients are checked, and delete when they are done
          zh: 核查接收方并确认其到期删除
        guidance: >-
          Each year, ask the recipients of sensitive data for proof of their safeguards. When a contract ends, close
          the feed and get the deletion confirmed.
      - key: SHA-6
        level: 5
        title:
          en: A leaked extract can be traced
          zh: 泄露的数据可以溯源
        guidance: >-
          Make each recipient's copy distinct, as with a hashing key or marker rows of its own. Show a trial that told
          the recipient from a sample.

  - key: retention
    title:
      en: Retention and disposal
      zh: 保留与销毁
    controls:
      - key: RET-1
        level: 2
        title:
          en: Half of the sensitive data has a retention
          zh: 半数敏感数据设有保留期
        guidance: Set the days to keep on each sensitive table, starting with those that grow daily.
        measure: sensitive-retention-set
        atLeast: 50%
      - key: RET-2
        level: 3
        title:
          en: Nearly all sensitive data has a retention
          zh: 几乎所有敏感数据都设有保留期
        guidance: Follow lineage to the copies and staging tables, and give none of them longer than it needs.
        measure: sensitive-retention-set
        atLeast: 95%
      - key: RET-3
        level: 3
        title:
          en: Each kind of sensitive data has limits
          zh: 每类敏感数据都有保留期限制
        guidance: >-
          Find out the least and the most time for which each kind may be kept, and set those on its classification.
        measure: retention-limited
        atLeast: 90%
      - key: RET-4
        level: 3
        title:
          en: Legal holds are placed and released
          zh: 法律保全得到设置和解除
        guidance: >-
          Agree on who tells the team of a matter, and place its hold in the catalog that day. Show the open holds
          beside the open matters.
      - key: RET-5
        level: 3
        title:
          en: A person's data can be erased on request
          zh: 可应请求删除个人数据
        guidance: >-
          Write down how to find and erase one person in every dataset, using labels and lineage. Show a finished
          request or a trial, with its duration.
      - key: RET-6
        level: 4
        title:
          en: Unused sensitive data is on its way out
          zh: 闲置的敏感数据进入清理流程
        guidance: >-
          Propose a clean-up for each sensitive dataset that nobody reads, or deprecate it. It is all risk and no use.
        measure: sensitive-in-use
        atMost: 0
      - key: RET-7
        level: 4
        title:
          en: Deletion reaches backups and retired media
          zh: 删除覆盖备份和退役介质
        guidance: >-
          Say when deleted data leaves the last snapshot and backup, and how disks are wiped or their keys destroyed.
          Show one case.
      - key: RET-8
        level: 5
        title:
          en: Expired data goes without being asked
          zh: 到期数据自动清除
        guidance: >-
          Have a recurring job propose or drop what is past its retention, and tell somebody if it stops. Show that no
          sensitive table has older data.

  - key: monitoring
    title:
      en: Monitoring and audit
      zh: 监控与审计
    controls:
      - key: MON-1
        level: 2
        title:
          en: Reads of half of the sensitive data are logged
          zh: 半数敏感数据的读取有日志
        guidance: Turn on the query log of the sources with sensitive data, and collect it on a schedule.
        measure: sensitive-covered
        atLeast: 50%
      - key: MON-2
        level: 3
        title:
          en: Reads of nearly all sensitive data are logged
          zh: 几乎所有敏感数据的读取都有日志
        guidance: >-
          Collect each remaining source more often than its log is rotated. Send the reads of buckets and topics with
          recordUsage.
        measure: sensitive-covered
        atLeast: 95%
      - key: MON-3
        level: 3
        title:
          en: Logs are out of reach of those whom they record
          zh: 被记录者无法改动日志
        guidance: >-
          Send the stores' logs where their administrators cannot change them, and keep them as long as an inquiry may
          need. Show the rights and the period.
      - key: MON-4
        level: 3
        title:
          en: Expected readers are named
          zh: 预期的读取方已登记
        guidance: >-
          Have an auditor name the pipelines and services that read sensitive data as their job, each with a reason,
          so that an alert means something.
      - key: MON-5
        level: 4
        title:
          en: Alerts are handled within a week
          zh: 告警在一周内得到处理
        guidance: >-
          Look into each alert, and have it acknowledged with what was found. Say who does that, and who stands in.
        measure: alerts-handled
        atMost: 0
        validDays: 90
      - key: MON-6
        level: 4
        title:
          en: The audit log is verified
          zh: 审计日志经过校验
        guidance: >-
          Have headwater audit verify run on a schedule, and keep the chain's head outside the catalog. Show the last
          runs.
        validDays: 180
      - key: MON-7
        level: 4
        title:
          en: The security report is read
          zh: 安全报告有人审阅
        guidance: >-
          Go through the team's part of the security report with an auditor each quarter. Link the notes, with what
          was decided.
        validDays: 180
      - key: MON-8
        level: 5
        title:
          en: Detection is tested
          zh: 检测能力经过检验
        guidance: >-
          By agreement with an auditor, read sensitive test data from an account without approval. Record how long it
          took until somebody asked, and what you tuned.

  - key: response
    title:
      en: Incident response
      zh: 应急响应
    controls:
      - key: RES-1
        level: 2
        title:
          en: Everybody knows where to report a leak
          zh: 人人知道向何处报告泄露
        guidance: >-
          Publish one address for suspected leaks that is read every day. Show where it is posted, and the answer to a
          trial message.
      - key: RES-2
        level: 3
        title:
          en: There is a plan for a breach
          zh: 有数据泄露应急预案
        guidance: >-
          Write down who leads, how to cut off access and keep evidence, and who must be told by when. Keep a copy
          that works when your systems do not.
      - key: RES-3
        level: 3
        title:
          en: Incidents are recorded
          zh: 安全事件有记录
        guidance: >-
          Record each incident and near miss, with the data, the times and the steps taken. Link the register, even if
          it is empty.
      - key: RES-4
        level: 4
        title:
          en: The reach of a breach can be told within a day
          zh: 一天内能查清泄露范围
        guidance: >-
          For one account, work out from the audit log, labels and lineage what it read and whom that concerns. Record
          how long it took.
      - key: RES-5
        level: 4
        title:
          en: The plan is rehearsed
          zh: 预案经过演练
        guidance: >-
          Play through a breach each year with all whom the plan names, and really revoke a credential. Link the
          record, and the changes to the plan.
      - key: RES-6
        level: 5
        title:
          en: Each incident changes a safeguard
          zh: 每次事件都带来防护改进
        guidance: >-
          After each incident or drill, find the cause without blame, change a rule or a tool, and check later that it
          held. Show the last such changes.
